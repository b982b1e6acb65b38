# @package _global_
defaults:
  - override /task: hand_segmentation
  - override /protocol: paper
  - override /model: effunet_b5
