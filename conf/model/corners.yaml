defaults:
  - knn
  - _self_

name: corners
description: The nearest neighbour by two 4×4 corners alone. It shows what the background gives away.
features: {grey: false, standardise: false, corners: 4}
classifier: {k: 1}
budgets:
  quick: {image_size: 50}
  paper: {image_size: 50}
