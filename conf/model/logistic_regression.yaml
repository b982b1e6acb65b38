defaults:
  - base/pixels
  - _self_

name: logistic_regression
description: Logistic regression on pixels.
classifier:
  _target_: bench.methods.classifiers.LogisticRegression
  c: 0.01
  iterations: 1000
space:
  c: {key: model.classifier.c, low: 1e-4, high: 10.0, log: true}
