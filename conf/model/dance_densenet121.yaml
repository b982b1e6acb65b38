defaults:
  - base/dance
  - _self_

name: dance_densenet121
description: The dance paper's DenseNet-121 baseline, with its last 14 layers trained.
network:
  name: densenet121.ra_in1k
  trained_layers: 8  # those of Keras's last 14 that hold weights
