defaults:
  - cnn_lstm
  - _self_

name: cnn_lstm_mse
description: The same, with the paper's loss of squared error and an L2 penalty.
loss: mse
label_smoothing: 0
