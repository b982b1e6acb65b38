defaults:
  - cnn_lstm
  - _self_

name: cnn_lstm_frames
description: The CNN-LSTM on raw frames, with no segmenter.
uses: [augmentation, optimizer, budget]
shown: frames
