defaults:
  - dance_resnet50_plain
  - _self_

name: dance_resnet50
description: The dance paper's method. ResNet-50 on truncated, scaled pixels, with its last 14 layers trained.
network:
  truncate_at: 127
  scaling: fixed
