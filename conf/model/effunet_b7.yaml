defaults:
  - effunet_b5
  - _self_

name: effunet_b7
description: The Natya Shastra paper's EfficientNet-UNet, with the B7 encoder.
network:
  encoder: tf_efficientnet_b7.ns_jft_in1k
