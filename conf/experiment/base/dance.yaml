# @package _global_
# What the rows of the dance paper's Table 2 share.
defaults:
  - override /task: dance_form
  - override /protocol: paper
