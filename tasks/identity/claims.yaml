paper:
  title: >-
    Hand gesture intention-based identity recognition using various recognition strategies incorporated with VGG
    convolution neural network-extracted deep learning features
  doi: 10.3233/JIFS-189598
  data: the paper's private recordings
  table: Table 8
  caveat: >-
    The paper fits one model for each action. Its VGG-16 figure appears to count frames, its two DTW-PCA figures
    one decision for each action and person, and its centroid figures training recordings too. Ours count test
    recordings, and test frames under "Per frame".
more_data: [0.9104, 0.9131, 0.9161, 0.9192, 0.9241]  # Table 10, less its first row, which is Table 1's mean
rows:  # by_person is from Tables 1 to 7, and seconds from Table 9
  - {name: Geometric k-NN, models: [geometric_knn], experiment: identity-knn, test_accuracy: 0.661}
  - {name: VGG-16, models: [vgg16_frames], experiment: identity-vgg16, test_accuracy: 0.8919,
     by_person: [0.9123, 0.8563, 0.9003, 0.8987], seconds: {training: 17599.14, recognition: 230.70}}
  - {name: DTW on FC1, models: [dtw_fc1], experiment: identity-dtw-fc1, test_accuracy: 0.681,
     by_person: [0.836, 0.576, 0.844, 0.468], seconds: {features: 2613.43, recognition: 9011}}
  - {name: DTW on FC2, models: [dtw_fc2], experiment: identity-dtw-fc2, test_accuracy: 0.669,
     by_person: [0.8, 0.532, 0.792, 0.552], seconds: {features: 2496.72, recognition: 9811}}
  - {name: DTW on FC1-PCA, models: [dtw_fc1_pca], experiment: identity-dtw-fc1-pca, test_accuracy: 0.675,
     by_person: [0.9, 0.8, 0.4, 0.6], seconds: {features: 2613.43, reduction: 1819, recognition: 4}}
  - {name: DTW on FC2-PCA, models: [dtw_fc2_pca], experiment: identity-dtw-fc2-pca, test_accuracy: 0.65,
     by_person: [0.8, 0.7, 0.5, 0.6], seconds: {features: 2496.72, reduction: 1739, recognition: 4}}
  - {name: PCA centroid on FC1, models: [centroid_fc1], experiment: identity-centroid-fc1, test_accuracy: 0.8,
     by_person: [0.876, 0.86, 0.772, 0.692], seconds: {features: 2613.43, reduction: 1819, recognition: 91}}
  - {name: PCA centroid on FC2, models: [centroid_fc2], experiment: identity-centroid-fc2, test_accuracy: 0.798,
     by_person: [0.83, 0.804, 0.784, 0.774], seconds: {features: 2496.72, reduction: 1739, recognition: 94}}
