# @package _global_
defaults:
  - override /data: sl-digits
  - override /model: lso_dcnn

task:
  name: sign_digits
  description: Which digit, 0 to 9, a photo of a signing hand shows.
  kind: image
  stand_in: null
