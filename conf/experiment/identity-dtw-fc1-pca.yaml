# @package _global_
defaults:
  - base/identity
  - override /model: dtw_fc1_pca
