# @package model
# Geometry of each frame. A model adds its `name`, its measures, its `reduction` and its `matcher`.
fits: [joints]
uses: [preprocess]
_target_: bench.methods.sequences.SequenceMethod
features:
  _target_: bench.methods.joint_features.JointFeatures
