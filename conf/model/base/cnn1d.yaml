# Placed by its user: under `model`, or under `model.features`.
label_smoothing: 0
network:
  _target_: bench.networks.cnn1d.Cnn1d
  stages: 2
  filters: 64
  kernel: 3
  features: 128
  dropout: 0.2
