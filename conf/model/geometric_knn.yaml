defaults:
  - base/joints
  - _self_

name: geometric_knn
description: k nearest neighbours on the geometry of each frame. The frames vote.
features:
  measures: [fingertips, attitude, velocity]
reduction:
  _target_: bench.matching.reductions.Standardise
matcher:
  _target_: bench.matching.matchers.FramesVote
  classifier:
    _target_: bench.methods.classifiers.Neighbours
    k: 5
space:
  k: {key: model.matcher.classifier.k, low: 1, high: 25, log: true}
