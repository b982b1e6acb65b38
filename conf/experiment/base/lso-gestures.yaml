# @package _global_
# What the rows of the LSO-DCNN paper's Table 2 share.
defaults:
  - override /task: sign_gestures
  - override /protocol: paper
