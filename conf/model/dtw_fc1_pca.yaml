defaults:
  - dtw_fc1
  - base/pca
  - _self_

name: dtw_fc1_pca
description: DTW on 90 principal components of FC1.
