defaults:
  - centroid_fc1
  - _self_

name: centroid_fc2
description: The nearest person's centroid in 90 principal components of FC2.
features:
  layer: fc2
