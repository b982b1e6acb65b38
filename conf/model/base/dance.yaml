# @package model
# The dance paper's transfer learning. A model adds its backbone, and how much of that is trained.
defaults:
  - /model/timm@_here_
  - _self_
  - override /augmentation@_global_.augmentation: flip_rotate
  - override /optimizer@_global_.optimizer: adam_plateau

adam_lr: 3e-4
label_smoothing: 0
network:
  head: {units: 256, dropout: 0.5}
budgets:
  quick: {image_size: 224, images_seen: 8000, epochs: 15}
  paper: {epochs: 15}
