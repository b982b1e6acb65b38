# @package _global_
defaults:
  - base/lso-digits
  - override /model: random_forest
