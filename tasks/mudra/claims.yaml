paper:
  name: GAMNet
  title: "GAMNet: A deep learning approach for precise gesture identification"
  doi: 10.3233/JIFS-219395
  data: the paper's private data
  table: Table 1
  decimals: 3
  radar: true
  caveat: >-
    The paper augments its photos to 25,036 images and then splits them 80/20, so copies of one photo fall on both
    sides. Its test figure is on 492 further images, and stands in the text, not in the table. It does not say on
    which images, or with which average, it takes precision, recall and F1.
rows:
  - {name: GAMNet, models: [gamnet, gamnet_literal], experiment: gamnet-gamnet,
     train_accuracy: 0.9709, val_accuracy: 0.9672, test_accuracy: 0.9680, precision: 0.969, recall: 0.938, f1: 0.941,
     counted: {accuracy: 0.9680, decimals: 4, samples: 492}}
  - {name: CNN, models: [cnn], experiment: gamnet-cnn,
     train_accuracy: 0.9460, val_accuracy: 0.9267, precision: 0.912, recall: 0.880, f1: 0.904}
  - {name: EfficientNet, models: [efficientnet, efficientnet_b0], experiment: gamnet-efficientnet,
     train_accuracy: 0.7622, val_accuracy: 0.4573, precision: 0.483, recall: 0.311, f1: 0.392}
  - {name: ResNet18, models: [resnet18], experiment: gamnet-resnet18,
     train_accuracy: 0.8372, val_accuracy: 0.5761, precision: 0.652, recall: 0.517, f1: 0.595}
  - {name: VGGNet16, models: [vgg16], experiment: gamnet-vgg16,
     train_accuracy: 0.8000, val_accuracy: 0.7843, precision: 0.774, recall: 0.746, f1: 0.760}
comparisons:
  - {says: GAMNet beats the CNN, better: "model=gamnet", worse: "model=cnn"}
  - {says: GAMNet beats VGG-16, better: "model=gamnet", worse: "model=vgg16"}
  - {says: GAMNet beats ResNet-18, better: "model=gamnet", worse: "model=resnet18"}
  - {says: GAMNet beats EfficientNet, better: "model=gamnet", worse: "model=efficientnet"}
  - {says: GAMNet is more robust than the CNN to light, better: "model=gamnet", worse: "model=cnn", both: "augmentation=dmaug", change: light}
  - {says: GAMNet is more robust than the CNN to noise, better: "model=gamnet", worse: "model=cnn", both: "augmentation=dmaug", change: noise}
  - {says: GAMNet is more robust than the CNN to background, better: "model=gamnet", worse: "model=cnn", both: "augmentation=dmaug", change: background}
  - {says: GAMNet is more robust than the CNN to translation, better: "model=gamnet", worse: "model=cnn", both: "augmentation=dmaug", change: position}
  - {says: GAMNet is more robust than the CNN to rotation, better: "model=gamnet", worse: "model=cnn", both: "augmentation=dmaug", change: rotation}
  - {says: GAMNet is more robust than the CNN to scale, better: "model=gamnet", worse: "model=cnn", both: "augmentation=dmaug", change: scale}
  - {says: DMAug beats no augmentation, better: "augmentation=dmaug", worse: "augmentation=none", both: "model=gamnet", ours: true}
  - {says: Gam1 helps, better: "model.network.gam.without=[]", worse: "model.network.gam.without=1", both: "model=gamnet", ours: true}
  - {says: Gam2 helps, better: "model.network.gam.without=[]", worse: "model.network.gam.without=2", both: "model=gamnet", ours: true}
  - {says: Gam3 helps, better: "model.network.gam.without=[]", worse: "model.network.gam.without=3", both: "model=gamnet", ours: true}
  - {says: Gam4 helps, better: "model.network.gam.without=[]", worse: "model.network.gam.without=4", both: "model=gamnet", ours: true}
  - {says: Gam5 helps, better: "model.network.gam.without=[]", worse: "model.network.gam.without=5", both: "model=gamnet", ours: true}
  - {says: Our best beats GAMNet, better: "model=best", worse: "model=gamnet", ours: true}
