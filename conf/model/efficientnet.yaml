defaults:
  - timm
  - _self_

name: efficientnet
description: EfficientNet-B0, fine-tuned from ImageNet weights.
network:
  name: efficientnet_b0.ra_in1k
