# @package _global_
# What the rows of the LSO-DCNN paper's Table 1 share.
defaults:
  - override /task: sign_digits
  - override /protocol: paper
