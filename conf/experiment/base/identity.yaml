# @package _global_
# What the rows of the gesture-identity paper's Table 8 share.
defaults:
  - override /task: identity
  - override /protocol: paper
