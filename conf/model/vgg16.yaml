defaults:
  - timm
  - _self_

name: vgg16
description: VGG-16's convolutions under a pooled head, fine-tuned from ImageNet weights.
network:
  name: vgg16.tv_in1k
  head: {units: 256, dropout: 0}
budgets:
  quick: {image_size: 64}
