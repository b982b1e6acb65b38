defaults:
  - _self_
  - override /augmentation@_global_.augmentation: clutter
  - override /optimizer@_global_.optimizer: adam

name: ${model.network.decoder}_${model.network.encoder}
description: Any decoder on any timm encoder, as model.network.decoder=… and model.network.encoder=….
fits: [mask]
uses: [augmentation, optimizer, budget]
_target_: bench.methods.segmentation.Segmenter
adam_lr: 2e-3
network:
  _target_: bench.networks.segmenter.EncoderDecoder
  decoder: unet
  encoder: resnet18.a1_in1k
  pretrained: true
  channels: [128, 64, 32, 16, 16]
  rate_factor: 1
space:
  lr: {key: optimizer.lr, low: 1e-4, high: 1e-2, log: true}
  weight_decay: {key: optimizer.weight_decay, low: 1e-6, high: 1e-2, log: true}
budgets:
  smoke: {image_size: 64, image_height: null, batch_size: 16, images_seen: 320, epochs: null, validate_every: null}
  quick: {image_size: 128, image_height: null, batch_size: 16, images_seen: 20000, epochs: null, validate_every: null}
  paper: {image_size: 320, image_height: 224, batch_size: 16, images_seen: null, epochs: 50, validate_every: null}
