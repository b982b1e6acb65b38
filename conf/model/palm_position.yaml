name: palm_position
description: The nearest recording by the palm's mean position alone. It shows what the seat gives away.
fits: [joints]
uses: [preprocess]
_target_: bench.methods.sequences.SequenceMethod
features:
  _target_: bench.methods.joint_features.JointFeatures
  measures: [palm]
reduction: null
matcher:
  _target_: bench.matching.matchers.Nearest
  stretches: 1
