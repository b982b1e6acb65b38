defaults:
  - _self_
  - override /augmentation@_global_.augmentation: mild_clutter
  - override /optimizer@_global_.optimizer: adamw

name: token_unet
description: Ours. DINOv2-S, fine-tuned, under a small UNet that restores the edges.
fits: [mask]
uses: [augmentation, optimizer, budget]
_target_: bench.methods.segmentation.Segmenter
adam_lr: 3e-3
keep: last
network:
  _target_: bench.networks.token_unet.TokenUnet
  encoder: vit_small_patch14_dinov2.lvd142m
  pretrained: true
  blocks: 9
  frozen_blocks: 3
  rate_factor: 0.02
  edges: resnet18.tv_in1k
  edges_rate_factor: 0.1
budgets:
  smoke: {image_size: 32, batch_size: 8, images_seen: 64, epochs: null, validate_every: null}
  quick: {image_size: 192, batch_size: 8, images_seen: 13000, epochs: null, validate_every: null}
  paper: {image_size: 320, batch_size: 8, images_seen: 50000, epochs: null, validate_every: null}
