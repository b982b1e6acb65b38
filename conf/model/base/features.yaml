# @package model
# Features, then a classifier. A model adds its `name`, `features`, `classifier` and `space`.
fits: [image]
uses: [preprocess, budget]
_target_: bench.methods.features.FeatureMethod
budgets:  # the classifier learns from at most `images_seen` samples
  smoke: {image_size: 16, batch_size: 32, images_seen: 640, epochs: null}
  quick: {image_size: 32, batch_size: 32, images_seen: 64000, epochs: null}
  paper: {image_size: 64, batch_size: 32, images_seen: null, epochs: 1}
