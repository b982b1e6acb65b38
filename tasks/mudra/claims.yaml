paper:
  title: "GAMNet: A deep learning approach for precise gesture identification"
  doi: 10.3233/JIFS-219395
  data: the paper's private data
  table: Table 1
  caveat: >-
    The paper augments its photos to 25,036 images and then splits them 80/20, so copies of one photo fall on both
    sides. Its test figure is on 492 further images, and stands in the text, not in the table. It does not say on
    which images, or with which average, it takes precision, recall and F1.
rows:
  - {name: GAMNet, models: [gamnet, gamnet_literal], experiment: gamnet-gamnet,
     train_accuracy: 0.9709, val_accuracy: 0.9672, test_accuracy: 0.9680, precision: 0.969, recall: 0.938, f1: 0.941}
  - {name: CNN, models: [cnn], experiment: gamnet-cnn,
     train_accuracy: 0.9460, val_accuracy: 0.9267, precision: 0.912, recall: 0.880, f1: 0.904}
  - {name: EfficientNet, models: [efficientnet, efficientnet_b0], experiment: gamnet-efficientnet,
     train_accuracy: 0.7622, val_accuracy: 0.4573, precision: 0.483, recall: 0.311, f1: 0.392}
  - {name: ResNet18, models: [resnet18], experiment: gamnet-resnet18,
     train_accuracy: 0.8372, val_accuracy: 0.5761, precision: 0.652, recall: 0.517, f1: 0.595}
  - {name: VGGNet16, models: [vgg16], experiment: gamnet-vgg16,
     train_accuracy: 0.8000, val_accuracy: 0.7843, precision: 0.774, recall: 0.746, f1: 0.760}
