defaults:
  - /model/base/tuned@_here_
  - /model/base/dinov2@members.dinov2.method
  - /model/best@_here_
  - _self_

fits: [image]
_target_: bench.methods.blend.Blend
reweigh: false
members:
  dinov2:
    weight: 1
    method:
      _target_: bench.methods.network.NetworkMethod
  convnext:
    weight: 1
    method:
      _target_: bench.methods.network.NetworkMethod
      label_smoothing: 0.1
      network:
        _target_: bench.networks.backbone.Backbone
        name: convnext_tiny.fb_in22k
        pretrained: true
        rate_factor: 0.1
