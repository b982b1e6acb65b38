defaults:
  - base/features
  - base/forest
  - _self_

name: mobilenet_rf
description: A random forest on frozen MobileNetV2 features.
features:
  _target_: bench.methods.extractors.Pretrained
  network:
    _target_: bench.networks.backbone.Backbone
    name: mobilenetv2_100.ra_in1k
    pretrained: true
budgets:
  smoke: {image_size: 32}
  quick: {image_size: 128}
  paper: {image_size: 224}
