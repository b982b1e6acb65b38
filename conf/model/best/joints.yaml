defaults:
  - /model/best@_here_
  - _self_

fits: [joints]
uses: [preprocess]
_target_: bench.methods.blend.Blend
reweigh: false
members:
  profile:
    weight: 1
    method:
      _target_: bench.methods.sequences.SequenceMethod
      features: {_target_: bench.methods.joint_features.JointFeatures, measures: [distances, attitude, palm, pace]}
      reduction: {_target_: bench.matching.reductions.Discriminant, shrinkage: 0.2, emphasis: 2}
      matcher: {_target_: bench.matching.matchers.Nearest, stretches: 1}
  forest:
    weight: 0.2
    method:
      _target_: bench.methods.sequences.SequenceMethod
      features: {_target_: bench.methods.joint_features.JointFeatures, measures: [distances, attitude, palm, pace]}
      reduction: null
      matcher:
        _target_: bench.matching.matchers.FramesVote
        classifier: {_target_: bench.methods.classifiers.RandomForest, trees: 100, min_samples_leaf: 1}
