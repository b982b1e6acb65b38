defaults:
  - base/embedded
  - _self_

name: dtw_fc1
description: DTW on VGG-16's FC1 features of each frame.
matcher:
  _target_: bench.matching.matchers.Dtw
  band: null
  per_step: false
space:
  per_step: {key: model.matcher.per_step, choices: [false, true]}
