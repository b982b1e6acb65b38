# @package _global_
defaults:
  - override /data: kokul-mudras
  - override /model: cnn_lstm

task:
  name: mudra_video
  description: Which mudra, or other gesture, a clip shows.
  kind: clip
  stand_in: rendered
