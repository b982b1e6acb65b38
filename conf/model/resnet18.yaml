defaults:
  - timm
  - _self_

name: resnet18
description: ResNet-18, fine-tuned from ImageNet weights.
network:
  name: resnet18.a1_in1k
