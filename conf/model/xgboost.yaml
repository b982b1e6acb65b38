defaults:
  - base/pixels
  - base/boosting
  - _self_

name: xgboost
description: XGBoost on pixels.
space:
  rate: {key: model.classifier.learning_rate, low: 0.05, high: 0.5, log: true}
  depth: {key: model.classifier.max_depth, low: 2, high: 8}
  colsample: {key: model.classifier.colsample, low: 0.02, high: 0.5, log: true}
