# @package model
reduction:
  _target_: bench.matching.reductions.Pca
  dimensions: 90
space:
  dimensions: {key: model.reduction.dimensions, low: 10, high: 300, log: true}
