paper:
  name: Natya Shastra
  title: "Natya Shastra: Deep Learning for Automatic Classification of Hand Mudra in Indian Classical Dance Videos"
  doi: 10.18280/ria.370317
  data: the paper's private videos
  table: classifier
  caveat: Our copy of the paper lacks its Tables 1 to 7, so the published cells are empty.
rows:
  - {name: CNN-LSTM, models: [cnn_lstm_mse, cnn_lstm], experiment: natya-cnn-lstm}
comparisons:
  - {says: Keypoints and pose beat raw frames, better: "model=cnn_lstm", worse: "model=cnn_lstm_frames"}
  - {says: Keypoints and pose beat masks, better: "model=cnn_lstm", worse: "model=cnn_lstm_masks", ours: true}
  - {says: The LSTM beats a vote of frames, better: "model=cnn_lstm", worse: "model=frame_vote", ours: true}
  - {says: Cross-entropy beats squared error, better: "model=cnn_lstm", worse: "model=cnn_lstm_mse", ours: true}
  - {says: Our best beats the CNN-LSTM, better: "model=best", worse: "model=cnn_lstm", ours: true}
