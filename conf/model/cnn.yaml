defaults:
  - base/network
  - _self_

name: cnn
description: GAMNet's convolutions and head, without its module.
network:
  _target_: bench.networks.cnn.Cnn
  channels: [32, 64, 128]
  hidden: 128
  head: 128
  dropout: 0
  init: torch
