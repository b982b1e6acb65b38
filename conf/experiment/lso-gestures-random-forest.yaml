# @package _global_
defaults:
  - base/lso-gestures
  - override /model: random_forest
