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
budgets:
  smoke: {images_seen: 128}
  quick: {image_size: 96, images_seen: 8000}
