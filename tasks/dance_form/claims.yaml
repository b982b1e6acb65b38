paper:
  name: Dance forms
  title: An Enhanced Deep Convolutional Neural Network for Classifying Indian Classical Dance Forms
  doi: 10.3390/app11146253
  data: the paper's own 800 images, which we could not find whole
  table: Table 2
  decimals: 2
  caveat: >-
    The paper splits at random, and tests on 120 images. Its class counts differ by model, so the four models met
    different test sets. Its Table 3 gives the proposed row's accuracy as 91.1%.
rows:  # per_class: precision, recall, F1, support
  - name: ResNet50 with preprocessing
    models: [dance_resnet50]
    experiment: dance-resnet50
    test_accuracy: 0.91
    precision: 0.90
    recall: 0.91
    f1: 0.90
    weighted: [0.93, 0.91, 0.91]
    per_class:
      Bharatanatyam: [0.80, 0.80, 0.80, 10]
      Kathak: [0.82, 0.90, 0.86, 10]
      Kathakali: [1.00, 1.00, 1.00, 16]
      Kuchipudi: [0.85, 0.89, 0.87, 19]
      Manipuri: [1.00, 0.94, 0.97, 17]
      Mohiniyattam: [0.88, 1.00, 0.94, 15]
      Odissi: [0.93, 0.93, 0.93, 15]
      Sattriya: [0.93, 0.78, 0.85, 18]
  - name: ResNet50
    models: [dance_resnet50_plain]
    experiment: dance-resnet50-plain
    test_accuracy: 0.87
    precision: 0.88
    recall: 0.85
    f1: 0.85
    weighted: [0.88, 0.87, 0.87]
    per_class:
      Bharatanatyam: [0.83, 0.88, 0.86, 17]
      Kathak: [0.87, 0.87, 0.87, 15]
      Kathakali: [0.90, 1.00, 0.95, 18]
      Kuchipudi: [0.83, 0.50, 0.62, 10]
      Manipuri: [1.00, 0.87, 0.93, 15]
      Mohiniyattam: [0.92, 0.92, 0.92, 13]
      Odissi: [0.67, 0.93, 0.78, 15]
      Sattriya: [1.00, 0.82, 0.90, 17]
  - name: DenseNet121
    models: [dance_densenet121]
    experiment: dance-densenet121
    test_accuracy: 0.77
    precision: 0.78
    recall: 0.76
    f1: 0.76
    weighted: [0.78, 0.77, 0.76]
    per_class:
      Bharatanatyam: [0.57, 0.50, 0.53, 16]
      Kathak: [0.80, 0.73, 0.76, 11]
      Kathakali: [0.82, 1.00, 0.90, 18]
      Kuchipudi: [0.67, 0.71, 0.69, 14]
      Manipuri: [0.93, 0.87, 0.90, 15]
      Mohiniyattam: [0.65, 0.87, 0.90, 15]  # its F1 is printed as "0/90"
      Odissi: [0.86, 0.80, 0.83, 15]
      Sattriya: [0.91, 0.62, 0.74, 16]
  - name: VGG16
    models: [dance_vgg16]
    experiment: dance-vgg16
    test_accuracy: 0.67
    precision: 0.66
    recall: 0.66
    f1: 0.65
    weighted: [0.67, 0.67, 0.65]
    per_class:
      Bharatanatyam: [0.67, 0.75, 0.71, 16]
      Kathak: [0.67, 0.67, 0.67, 9]
      Kathakali: [0.81, 1.00, 0.90, 13]
      Kuchipudi: [0.78, 0.39, 0.52, 18]
      Manipuri: [0.67, 0.80, 0.73, 15]
      Mohiniyattam: [0.72, 0.75, 0.73, 24]
      Odissi: [0.50, 0.62, 0.55, 13]
      Sattriya: [0.44, 0.33, 0.38, 12]
quoted:
  - {name: Proposed approach (8 classes), table: Table 3, test_accuracy: 0.911, precision: 0.93, recall: 0.91, f1: 0.90,
     counted: {accuracy: 0.911, decimals: 3, samples: 120}}
  - {name: Nrityantar (6 classes), table: Table 3, test_accuracy: 0.7235, precision: 0.75, recall: 0.72, f1: 0.71}
  - {name: CS_ISI (3 classes), table: Table 3, test_accuracy: 0.8667}
  - {name: ICD_IITR (7 classes), table: Table 3, test_accuracy: 0.7583, precision: 0.7542, recall: 0.7096, f1: 0.7312}
comparisons:
  - {says: Thresholding helps ResNet-50, better: "model=dance_resnet50", worse: "model=dance_resnet50_plain"}
  - {says: Augmentation helps, better: "augmentation=flip_rotate", worse: "augmentation=none", both: "model=dance_resnet50"}
  - {says: ResNet-50 beats DenseNet-121, better: "model=dance_resnet50_plain", worse: "model=dance_densenet121"}
  - {says: DenseNet-121 beats VGG-16, better: "model=dance_densenet121", worse: "model=dance_vgg16"}
  - {says: Our best beats ResNet-50 with preprocessing, better: "model=best", worse: "model=dance_resnet50", ours: true}
