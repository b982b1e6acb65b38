# @package _global_
defaults:
  - base/identity
  - override /model: vgg16_frames
