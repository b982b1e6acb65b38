# @package _global_
defaults:
  - base/lso-digits
  - override /model: knn
