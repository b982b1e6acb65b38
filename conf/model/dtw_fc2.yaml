defaults:
  - dtw_fc1
  - _self_

name: dtw_fc2
description: DTW on VGG-16's FC2 features of each frame.
features:
  layer: fc2
