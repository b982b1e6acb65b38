defaults:
  - palm_position
  - _self_

name: nearest_joints
description: The nearest recording by its raw joints.
features:
  measures: [joints]
matcher:
  stretches: 16
space:
  stretches: {key: model.matcher.stretches, low: 1, high: 32, log: true}
