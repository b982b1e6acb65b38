paper:
  title: "Natya Shastra: Deep Learning for Automatic Classification of Hand Mudra in Indian Classical Dance Videos"
  doi: 10.18280/ria.370317
  data: the paper's private videos
  table: classifier
  caveat: Our copy of the paper lacks its Tables 1 to 7, so the published cells are empty.
rows:
  - {name: CNN-LSTM, models: [cnn_lstm_mse, cnn_lstm], experiment: natya-cnn-lstm}
