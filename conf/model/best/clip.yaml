# One member sees how the hand moves, and one how it looks. Validation data says which matters.
defaults:
  - /model/base/tuned@_here_
  - /model/base/dinov2@members.looks.method
  - /model/best@_here_
  - _self_

fits: [clip]
_target_: bench.methods.blend.Blend
reweigh: true
members:
  looks:
    weight: 1
    method:
      _target_: bench.methods.frame_networks.FrameClassifier
  motion:
    weight: 0.1
    method:
      _target_: bench.methods.sequences.SequenceMethod
      features: {_target_: bench.methods.flow_features.Headings, frames: 32, side: 160}
      reduction: null
      matcher: {_target_: bench.matching.matchers.Dtw, band: null, per_step: false, neighbours: 3}
budgets:
  smoke: {frames: 2}
  quick: {image_size: 140, frames: 3, images_seen: 6000}
  paper: {frames: 8}
