# @package _global_
defaults:
  - base/lso-digits
  - override /model: lso_dcnn
