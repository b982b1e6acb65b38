# @package _global_
defaults:
  - override /data: sl-gesture-37
  - override /model: lso_dcnn

task:
  name: sign_gestures
  description: Which of 37 signs a video frame shows.
  kind: image
  stand_in: null
