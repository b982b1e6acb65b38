# @package model
# An image classifier trained end to end. A model adds its `name` and its `network`.
defaults:
  - override /augmentation@_global_.augmentation: light
  - override /optimizer@_global_.optimizer: adam

fits: [image]
uses: [preprocess, augmentation, optimizer, budget]
_target_: bench.methods.network.NetworkMethod
adam_lr: 3e-3
label_smoothing: 0.1
space:
  lr: {key: optimizer.lr, low: 1e-5, high: 1e-2, log: true}
  weight_decay: {key: optimizer.weight_decay, low: 1e-6, high: 1e-2, log: true}
budgets:
  smoke: {image_size: 32, batch_size: 32, images_seen: 640, epochs: null, validate_every: null}
  quick: {image_size: 64, batch_size: 32, images_seen: 32000, epochs: null, validate_every: 4000}
  paper: {image_size: 224, batch_size: 32, images_seen: null, epochs: 100, validate_every: null}
