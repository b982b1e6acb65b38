defaults:
  - base/lso
  - base/boosting
  - base/cnn1d@features
  - _self_

name: lso_dcnn
description: The LSO-DCNN paper's method. XGBoost on the features of a 1D-CNN that Lion Swarm tunes.
_target_: bench.methods.features.FeatureMethod
features:
  _target_: bench.methods.extractors.Learnt
space_root: model.features.network
