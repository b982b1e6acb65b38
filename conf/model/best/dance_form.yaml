# Too few pictures to fine-tune on, and the costume's detail needs a large one.
defaults:
  - /model/best@_here_
  - _self_

fits: [image]
uses: [preprocess, budget]
_target_: bench.methods.blend.Blend
reweigh: false
members:
  dinov2:
    weight: 1
    method:
      _target_: bench.methods.features.FeatureMethod
      features:
        _target_: bench.methods.extractors.Pretrained
        network: {_target_: bench.networks.backbone.Backbone, name: vit_base_patch14_dinov2.lvd142m, pretrained: true}
      classifier: {_target_: bench.methods.classifiers.LogisticRegression, c: 0.2, iterations: 1000}
  convnext:
    weight: 1
    method:
      _target_: bench.methods.features.FeatureMethod
      features:
        _target_: bench.methods.extractors.Pretrained
        network: {_target_: bench.networks.backbone.Backbone, name: convnext_tiny.fb_in22k, pretrained: true}
      classifier: ${model.members.dinov2.method.classifier}
budgets:
  smoke: {image_size: 42, batch_size: 32, images_seen: 640, epochs: null}
  quick: {image_size: 336, batch_size: 32, images_seen: 1000, epochs: null}
  paper: {image_size: 518, batch_size: 32, images_seen: null, epochs: 1}
