# @package _global_
# What the rows of GAMNet's Table 1 share.
defaults:
  - override /task: mudra
  - override /protocol: paper
  - override /preprocess: localise
  - override /augmentation: dmaug

model:
  label_smoothing: 0
