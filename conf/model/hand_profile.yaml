defaults:
  - base/joints
  - _self_

name: hand_profile
description: Ours. A hand's size, shape and pace, weighted by how steady each is within a person.
features:
  measures: [distances, attitude, palm, pace]
reduction:
  _target_: bench.matching.reductions.Discriminant
  shrinkage: 0.2
  emphasis: 2
matcher:
  _target_: bench.matching.matchers.Nearest
  stretches: 1
space:
  shrinkage: {key: model.reduction.shrinkage, low: 1e-3, high: 0.9, log: true}
  emphasis: {key: model.reduction.emphasis, low: 1.0, high: 30.0, log: true}
