# @package _global_
defaults:
  - override /task: mudra_video
  - override /protocol: paper
  - override /model: cnn_lstm_mse

segmenter:
  model: ${if_matches:${budget},paper,effunet_b7,effunet_b0}
