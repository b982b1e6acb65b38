# @package _global_
defaults:
  - base/lso-gestures
  - override /model: mobilenet_rf
