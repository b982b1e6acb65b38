defaults:
  - base/lso
  - base/cnn1d@_here_
  - _self_

name: lso_softmax
description: The same 1D-CNN and search, with its softmax head in place of XGBoost.
_target_: bench.methods.network.NetworkMethod
space_root: model.network
