task:
  name: mudra
  description: Which of ten single-hand mudras a photo shows.
  kind: image
  stand_in: rendered
data:
  _target_: bench.data.rendered.Rendered
  name: rendered
  description: Synthetic pictures of a 3D hand that shows the ten mudras.
  credit: ''
  fits:
  - image
  - mask
  performers: 3
  takes: 1
  seed: 0
model:
  _target_: bench.methods.network.NetworkMethod
  name: gamnet
  description: GAMNet, with equations 18 to 22 in a form that trains stably.
  fits:
  - image
  uses:
  - augmentation
  - optimizer
  - budget
  adam_lr: 0.003
  budgets:
    smoke:
      image_size: 32
      batch_size: 32
      images_seen: 640
      epochs: null
    quick:
      image_size: 64
      batch_size: 32
      images_seen: 32000
      epochs: null
    paper:
      image_size: 224
      batch_size: 32
      images_seen: null
      epochs: 100
  label_smoothing: 0.1
  network:
    _target_: bench.networks.gamnet.GamNet
    channels:
    - 4
    - 4
    hidden: 4
    head: 8
    dropout: 0.0
    width: 4
    gam:
      reduction: mean
      normaliser: l1
      energy: sum_of_squares
      noise_at_test: false
      alpha: 1.0
      beta: 1.0
      gamma: 1.0
      delta: 1.0
      sigma: 0.1
      theta: 1.0
augmentation:
  _target_: bench.augment.light.Light
  name: light
  rotation: 10.0
  shift: 0.06
  scale: 0.1
  brightness: 0.2
  contrast: 0.2
optimizer:
  name: adam
  lr: 0.003
  weight_decay: 0.0
  momentum: 0.9
  schedule: cosine
  warmup: 0.1
protocol:
  _target_: bench.data.protocols.Strict
  name: strict
split:
  seed: 0
  val_fraction: 0.15
  test_fraction: 0.3
search: none
logger: csv
budget: smoke
seed: 0
device: auto
precision: fp32
