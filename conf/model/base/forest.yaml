# @package model
classifier:
  _target_: bench.methods.classifiers.RandomForest
  trees: 200
  min_samples_leaf: 1
space:
  trees: {key: model.classifier.trees, low: 50, high: 500, log: true}
  leaf: {key: model.classifier.min_samples_leaf, low: 1, high: 8, log: true}
