defaults:
  - base/embedded
  - base/pca
  - _self_

name: centroid_fc1
description: The nearest person's centroid in 90 principal components of VGG-16's FC1.
matcher:
  _target_: bench.matching.matchers.Centroid
