defaults:
  - cnn_lstm
  - _self_

name: cnn_lstm_masks
description: The CNN-LSTM on each frame's whole mask, with no keypoints or pose.
shown: masks
