# For fine-tuning a classifier: wider than light, and still with no flips.
defaults:
  - light
  - _self_

name: varied
rotation: 20
shift: 0.08
scale: 0.15
brightness: 0.3
contrast: 0.3
