# Placed by its user: under `model`, or as a member of a blend.
label_smoothing: 0.1
network:
  _target_: bench.networks.backbone.Backbone
  name: vit_small_patch14_dinov2.lvd142m
  pretrained: true
  trained_layers: 65  # the last eight of twelve blocks
  rate_factor: 0.02
