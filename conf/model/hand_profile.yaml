defaults:
  - base/joints
  - _self_

name: hand_profile
description: Ours. A hand's size, shape and pace, weighted by how steady each is within a person.
features:
  measures: [distances, attitude, palm, pace]
reduction:
  _target_: bench.matching.reductions.Discriminant
  shrinkage: 1e-3
  between_people: false
matcher:
  _target_: bench.matching.matchers.Centroid
space:
  shrinkage: {key: model.reduction.shrinkage, low: 1e-6, high: 0.5, log: true}
