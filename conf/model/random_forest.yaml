defaults:
  - base/pixels
  - base/forest
  - _self_

name: random_forest
description: A random forest on pixels.
features:
  grey: false
