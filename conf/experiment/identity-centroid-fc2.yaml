# @package _global_
defaults:
  - base/identity
  - override /model: centroid_fc2
