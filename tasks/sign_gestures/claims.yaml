paper:
  name: LSO-DCNN
  title: Deep convolutional neural network-based Leveraging Lion Swarm Optimizer for gesture recognition and classification
  doi: 10.3934/math.2024457
  data: its sign language gesture image (SLGI) set
  inferred_data: sl-gesture-37
  table: Table 2
  caveat: >-
    The paper gives no split, network or search space. On a balanced set plain accuracy equals macro recall, so
    a row whose accuracy is far above its recall reports something else, and is judged by its F1.
rows:
  - {name: LSO-DCNN, models: [lso_dcnn], experiment: lso-gestures-dcnn, needs: search=lion_swarm,
     test_accuracy: 0.9909, precision: 0.9886, recall: 0.9915, f1: 0.9903}
  - {name: MobileNet-RF, models: [mobilenet_rf], experiment: lso-gestures-mobilenet-rf,
     test_accuracy: 0.9831, precision: 0.9812, recall: 0.9811, f1: 0.9789}
  - {name: XGBoost, models: [xgboost], experiment: lso-gestures-xgboost,
     test_accuracy: 0.9825, precision: 0.3115, recall: 0.3178, f1: 0.3003, judged_by: f1}
  - {name: K-Nearest Neighbor, models: [knn], experiment: lso-gestures-knn,
     test_accuracy: 0.9340, precision: 0.2734, recall: 0.2798, f1: 0.2730, judged_by: f1}
  - {name: Logistic Regression, models: [logistic_regression], experiment: lso-gestures-logistic-regression,
     test_accuracy: 0.9793, precision: 0.2049, recall: 0.2337, f1: 0.1977, judged_by: f1}
  - {name: Random Forest, models: [random_forest], experiment: lso-gestures-random-forest,
     test_accuracy: 0.9793, precision: 0.2908, recall: 0.3033, f1: 0.2910, judged_by: f1}
comparisons:
  - {says: LSO-DCNN beats MobileNet-RF on the gestures, better: "model=lso_dcnn", worse: "model=mobilenet_rf"}
  - {says: LSO-DCNN beats XGBoost on the gestures, better: "model=lso_dcnn", worse: "model=xgboost"}
  - {says: LSO-DCNN beats k-NN on the gestures, better: "model=lso_dcnn", worse: "model=knn"}
  - {says: LSO-DCNN beats logistic regression on the gestures, better: "model=lso_dcnn", worse: "model=logistic_regression"}
  - {says: LSO-DCNN beats a random forest on the gestures, better: "model=lso_dcnn", worse: "model=random_forest"}
  - {says: Lion Swarm beats random search, better: "search=lion_swarm", worse: "search=random", both: "model=lso_dcnn", ours: true}
