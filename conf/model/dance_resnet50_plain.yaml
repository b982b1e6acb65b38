defaults:
  - base/dance
  - _self_

name: dance_resnet50_plain
description: The dance paper's ResNet-50, without its preprocessing.
network:
  name: resnet50.a1_in1k
  trained_layers: 8  # those of Keras's last 14 that hold weights
