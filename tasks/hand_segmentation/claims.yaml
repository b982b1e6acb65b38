paper:
  name: Natya Shastra
  title: "Natya Shastra: Deep Learning for Automatic Classification of Hand Mudra in Indian Classical Dance Videos"
  doi: 10.18280/ria.370317
  data: the paper's private videos
  table: segmenters
  caveat: >-
    Our copy of the paper lacks its result tables, so the published cells are empty. Its text says that B7 did
    better than B5. Runs from scratch do not test that.
rows:
  - {name: EfficientNetB7-UNet, models: [effunet_b7], experiment: natya-effunet-b7}
  - {name: EfficientNetB5-UNet, models: [effunet_b5], experiment: natya-effunet-b5}
comparisons:
  - {says: The B7 encoder beats B5, better: "model=effunet_b7", worse: "model=effunet_b5", both: "model.network.pretrained=true",
     unrun_because: "it needs both encoders' pretrained weights, which could not be had where our runs were made"}
  - {says: A network beats blur and Otsu, better: "model=effunet_b0", worse: "model=otsu", ours: true}
  - {says: Our best beats EfficientNet-UNet, better: "model=best", worse: "model=effunet_b0", ours: true}
