defaults:
  - smp
  - _self_

name: effunet_b0
description: EfficientNet-UNet with the smallest encoder and a narrow decoder, for laptops.
network:
  encoder: efficientnet_b0.ra_in1k
