# @package model
# A frozen network's features of each frame. A model adds its `name`, its layer and its `matcher`.
fits: [joints, clip]
uses: [preprocess, budget]
_target_: bench.methods.sequences.SequenceMethod
features:
  _target_: bench.methods.frame_networks.Embedded
  name: vgg16.tv_in1k
  pretrained: true
  layer: fc1
reduction: null
space:
  layer: {key: model.features.layer, choices: [fc1, fc2]}
budgets:  # nothing is trained by epochs
  smoke: {image_size: 32, frame_step: 3, frames: 3, batch_size: 1, images_seen: null, epochs: 1}
  quick: {image_size: 112, frame_step: 3, frames: 16, batch_size: 1, images_seen: null, epochs: 1}
  paper: {image_size: 224, frame_step: 1, frames: 200, batch_size: 1, images_seen: null, epochs: 1}
