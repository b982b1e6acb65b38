# @package _global_
defaults:
  - base/dance
  - override /model: dance_vgg16
