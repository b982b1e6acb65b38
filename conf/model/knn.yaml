defaults:
  - base/pixels
  - _self_

name: knn
description: k nearest neighbours on pixels.
classifier:
  _target_: bench.methods.classifiers.Neighbours
  k: 7
space:
  k: {key: model.classifier.k, low: 1, high: 25, log: true}
  grey: {key: model.features.grey, choices: [true, false]}
