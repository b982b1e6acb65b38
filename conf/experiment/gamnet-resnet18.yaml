# @package _global_
defaults:
  - base/gamnet
  - override /model: resnet18
