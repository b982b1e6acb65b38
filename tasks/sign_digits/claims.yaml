paper:
  name: LSO-DCNN
  title: Deep convolutional neural network-based Leveraging Lion Swarm Optimizer for gesture recognition and classification
  doi: 10.3934/math.2024457
  data: its sign language digital (SLD) set
  inferred_data: sl-digits
  table: Table 1
  caveat: >-
    The paper gives no split, network or search space. On a balanced set plain accuracy equals macro recall, so
    a row whose accuracy is far above its recall reports something else, and is judged by its F1.
rows:
  - {name: LSO-DCNN, models: [lso_dcnn], experiment: lso-digits-dcnn, needs: search=lion_swarm,
     test_accuracy: 0.9132, precision: 0.9118, recall: 0.9131, f1: 0.9178}
  - {name: MobileNet-RF, models: [mobilenet_rf], experiment: lso-digits-mobilenet-rf,
     test_accuracy: 0.9055, precision: 0.8097, recall: 0.8113, f1: 0.8010, judged_by: f1}
  - {name: XGBoost, models: [xgboost], experiment: lso-digits-xgboost,
     test_accuracy: 0.9018, precision: 0.4926, recall: 0.5012, f1: 0.4931, judged_by: f1}
  - {name: K-Nearest Neighbor, models: [knn], experiment: lso-digits-knn,
     test_accuracy: 0.8579, precision: 0.3553, recall: 0.3583, f1: 0.3407, judged_by: f1}
  - {name: Logistic Regression, models: [logistic_regression], experiment: lso-digits-logistic-regression,
     test_accuracy: 0.8929, precision: 0.5059, recall: 0.4455, f1: 0.4456, judged_by: f1}
  - {name: Random Forest, models: [random_forest], experiment: lso-digits-random-forest,
     test_accuracy: 0.9019, precision: 0.4577, recall: 0.4867, f1: 0.4675, judged_by: f1}
comparisons:
  - {says: LSO-DCNN beats MobileNet-RF on the digits, better: "model=lso_dcnn", worse: "model=mobilenet_rf"}
  - {says: LSO-DCNN beats XGBoost on the digits, better: "model=lso_dcnn", worse: "model=xgboost"}
  - {says: LSO-DCNN beats k-NN on the digits, better: "model=lso_dcnn", worse: "model=knn"}
  - {says: LSO-DCNN beats logistic regression on the digits, better: "model=lso_dcnn", worse: "model=logistic_regression"}
  - {says: LSO-DCNN beats a random forest on the digits, better: "model=lso_dcnn", worse: "model=random_forest"}
  - {says: Lion Swarm beats random search, better: "search=lion_swarm", worse: "search=random", both: "model=lso_dcnn", ours: true}
  - {says: Our best beats LSO-DCNN on the digits, better: "model=best", worse: "model=lso_dcnn", ours: true}
