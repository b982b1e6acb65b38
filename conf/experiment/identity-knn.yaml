# @package _global_
defaults:
  - base/identity
  - override /model: geometric_knn
