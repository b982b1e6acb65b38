defaults:
  - base/network
  - _self_

name: ???
description: Any timm backbone, as model.name=…; pretrained by default.
# Families with batch norm need the higher rate, at which a transformer falls to chance.
adam_lr: ${if_matches:${oc.select:model.name,''},'resne|efficientnet|mobilenet|densenet|regnet|_bn',1e-3,1e-4}
network:
  _target_: bench.networks.backbone.Backbone
  name: ${model.name}
  pretrained: true
  head: null
  trained_layers: null
  truncate_at: null
  scaling: weights
  rate_factor: 1
budgets:
  smoke: {images_seen: 128, frozen_views: 2}
  quick: {image_size: 96, images_seen: 8000, validate_every: 1000, frozen_views: 4}
  paper: {frozen_views: null}
