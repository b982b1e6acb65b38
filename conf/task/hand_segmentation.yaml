# @package _global_
defaults:
  - override /data: hgr1
  - override /model: effunet_b0

task:
  name: hand_segmentation
  description: Which pixels of a photo are the skin of a hand and its arm.
  kind: mask
  stand_in: rendered
split:
  val_fraction: 0.25  # two of HGR1's subjects
