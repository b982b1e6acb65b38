# @package model
# How a strong pretrained network is fine-tuned on a few hundred pictures.
defaults:
  - override /augmentation@_global_.augmentation: varied
  - override /optimizer@_global_.optimizer: adamw

uses: [preprocess, augmentation, optimizer, budget]
adam_lr: 2e-3
keep: last
budgets:
  smoke: {image_size: 42, batch_size: 16, images_seen: 64, epochs: null, validate_every: null}
  quick: {image_size: 168, batch_size: 16, images_seen: 7000, epochs: null, validate_every: null}
  paper: {image_size: 224, batch_size: 16, images_seen: 64000, epochs: null, validate_every: null}
