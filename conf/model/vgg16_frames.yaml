defaults:
  - vgg16
  - _self_

name: vgg16_frames
description: VGG-16, fine-tuned to name the person in each frame.
fits: [joints, clip]
_target_: bench.methods.frame_networks.FrameClassifier
network:
  trained_layers: 3
budgets:
  smoke: {frame_step: 3, frames: 3}
  quick: {image_size: 112, frame_step: 3, frames: 8, batch_size: 16, images_seen: 16000, epochs: 15, frozen_views: 2}
  paper: {frame_step: 1, frames: 200, epochs: 15}
