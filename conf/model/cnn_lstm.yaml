defaults:
  - _self_
  - override /augmentation@_global_.augmentation: light
  - override /optimizer@_global_.optimizer: adam

name: cnn_lstm
description: The Natya Shastra paper's chain. Masks, keypoint maps, position and pose, then a CNN-LSTM.
fits: [clip]
uses: [segmenter, augmentation, optimizer, budget]
_target_: bench.methods.clips.ClipClassifier
adam_lr: 2e-3
shown: keypoints
loss: cross_entropy
l2: 1e-6
label_smoothing: 0.1
time_jitter: 0.1
keypoints:
  size: 64
  reach: 6
  distance_on: foreground
  window: 5
  sigmas: [1, 1.5, 2]
  drift: 3
  log_sigma: 2.5
  least_cosine: 0.8
network:
  _target_: bench.networks.cnn_lstm.CnnLstm
  filters: [16, 16, 16]
  dense: 512
  motion: 128
  lstm: 128
  dropout: 0.25
  head: 54
space:
  lr: {key: optimizer.lr, low: 3e-4, high: 1e-2, log: true}
  lstm: {key: model.network.lstm, low: 32, high: 256, log: true}
  dropout: {key: model.network.dropout, low: 0.0, high: 0.6}
budgets:  # images_seen counts clips
  smoke: {image_size: 16, frames: 4, batch_size: 16, images_seen: 160, epochs: null}
  quick: {image_size: 32, frames: 24, batch_size: 32, images_seen: 32000, epochs: 100}
  paper: {image_size: 32, frames: 48, batch_size: 32, images_seen: null, epochs: 200}
