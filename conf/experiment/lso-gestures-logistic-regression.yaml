# @package _global_
defaults:
  - base/lso-gestures
  - override /model: logistic_regression
