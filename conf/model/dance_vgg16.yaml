defaults:
  - base/dance
  - _self_

name: dance_vgg16
description: The dance paper's VGG-16 baseline, with its last convolution trained.
network:
  name: vgg16.tv_in1k
  trained_layers: 1
