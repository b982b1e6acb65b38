# @package _global_
defaults:
  - base/identity
  - override /model: dtw_fc2
