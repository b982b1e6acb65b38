defaults:
  - timm
  - _self_

name: dinov2_probe
description: A linear classifier on frozen DINOv2-S features.
adam_lr: 3e-3
network:
  name: vit_small_patch14_dinov2.lvd142m
  trained_layers: 0
budgets:
  smoke: {image_size: 28, images_seen: 640}
  quick: {image_size: 224, images_seen: 32000, validate_every: 4000}
