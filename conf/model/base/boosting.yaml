# @package model
classifier:
  _target_: bench.methods.classifiers.XGBoost
  rounds: 300
  patience: 10
  learning_rate: 0.3
  max_depth: 4
  colsample: 0.1
  bins: 64
