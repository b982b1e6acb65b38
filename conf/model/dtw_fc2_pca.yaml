defaults:
  - dtw_fc1_pca
  - _self_

name: dtw_fc2_pca
description: DTW on 90 principal components of FC2.
features:
  layer: fc2
