defaults:
  - smp
  - _self_

name: effunet_b5
description: The Natya Shastra paper's EfficientNet-UNet, with the B5 encoder.
adam_lr: 1e-3
network:
  encoder: tf_efficientnet_b5.ns_jft_in1k
  channels: [256, 128, 64, 32, 16]
budgets:
  smoke: {images_seen: 32}
  quick: {images_seen: 4000}
