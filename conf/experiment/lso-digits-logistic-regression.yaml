# @package _global_
defaults:
  - base/lso-digits
  - override /model: logistic_regression
