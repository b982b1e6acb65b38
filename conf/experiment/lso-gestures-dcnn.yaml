# @package _global_
defaults:
  - base/lso-gestures
  - override /model: lso_dcnn
