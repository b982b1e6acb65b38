defaults:
  - base/network
  - _self_

name: ???
description: Any timm backbone, as model.name=…; pretrained by default.
adam_lr: 1e-3
network:
  _target_: bench.networks.backbone.Backbone
  name: ${model.name}
  pretrained: true
budgets:
  smoke: {images_seen: 128}
  quick: {image_size: 96, images_seen: 8000}
