paper:
  name: Gesture identity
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
quoted:  # the first repeats the mean of Table 1, and the others are for Action-1 alone
  - {name: "VGG-16, Dataset-0", table: Table 10, test_accuracy: 0.8919}
  - {name: "VGG-16, Dataset-1", table: Table 10, test_accuracy: 0.9104}
  - {name: "VGG-16, Dataset-2", table: Table 10, test_accuracy: 0.9131}
  - {name: "VGG-16, Dataset-3", table: Table 10, test_accuracy: 0.9161}
  - {name: "VGG-16, Dataset-4", table: Table 10, test_accuracy: 0.9192}
  - {name: "VGG-16, Dataset-5", table: Table 10, test_accuracy: 0.9241}
comparisons:
  - {says: VGG-16 beats PCA centroid, better: "model=vgg16_frames", worse: "model=centroid_fc1", both: "protocol=paper"}
  - {says: PCA centroid beats DTW, better: "model=centroid_fc1", worse: "model=dtw_fc1", both: "protocol=paper"}
  - {says: DTW beats geometric k-NN, better: "model=dtw_fc1", worse: "model=geometric_knn", both: "protocol=paper"}
  - {says: Geometric k-NN beats DTW on FC2-PCA, better: "model=geometric_knn", worse: "model=dtw_fc2_pca", both: "protocol=paper"}
  - {says: FC1 beats FC2 under DTW, better: "model=dtw_fc1", worse: "model=dtw_fc2", both: "protocol=paper"}
  - {says: FC1 beats FC2 under DTW with PCA, better: "model=dtw_fc1_pca", worse: "model=dtw_fc2_pca", both: "protocol=paper"}
  - {says: FC1 beats FC2 under PCA centroid, better: "model=centroid_fc1", worse: "model=centroid_fc2", both: "protocol=paper"}
  - {says: PCA costs DTW less than 5 points, better: "model=dtw_fc1_pca", worse: "model=dtw_fc1", both: "protocol=paper", margin: 0.05}
  - {says: PCA centroid takes under half the time of VGG-16, better: "model=centroid_fc1", worse: "model=vgg16_frames", both: "protocol=paper", times_cheaper: 2,
     unrun_because: "VGG-16 at the paper's budget would take two cores two hours or more"}
  - {says: More training data helps VGG-16, better: "protocol.enrolled=null", worse: "protocol.enrolled=8", both: "model=vgg16_frames protocol=strict"}
  - {says: Hand size and pace beat palm position, better: "model=hand_profile", worse: "model=palm_position", ours: true}
  - {says: Our best beats VGG-16, better: "model=best", worse: "model=vgg16_frames", ours: true}
