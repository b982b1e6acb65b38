# @package model
defaults:
  - features
  - _self_

features:
  _target_: bench.methods.extractors.Pixels
  grey: true
  standardise: true
  corners: null
