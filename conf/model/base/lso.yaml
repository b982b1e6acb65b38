# @package model
# The LSO-DCNN paper's 1D-CNN, and how it is trained and tuned. The paper gives none of these values.
defaults:
  - override /augmentation@_global_.augmentation: light
  - override /optimizer@_global_.optimizer: adam
  - override /search@_global_.search: lion_swarm

fits: [image]
uses: [preprocess, augmentation, optimizer, budget]
adam_lr: 1e-3
space:
  lr: {key: optimizer.lr, low: 3e-4, high: 1e-2, log: true}
  stages: {key: "${model.space_root}.stages", low: 1, high: 3}
  filters: {key: "${model.space_root}.filters", low: 32, high: 128, log: true}
  kernel: {key: "${model.space_root}.kernel", choices: [3, 5, 7]}
  features: {key: "${model.space_root}.features", low: 32, high: 256, log: true}
  dropout: {key: "${model.space_root}.dropout", low: 0.0, high: 0.5}
budgets:
  smoke: {image_size: 16, batch_size: 64, images_seen: 640, epochs: null, validate_every: null}
  quick: {image_size: 32, batch_size: 64, images_seen: 64000, epochs: null, validate_every: 8000}
  paper: {image_size: 64, batch_size: 64, images_seen: null, epochs: 100, validate_every: null}
