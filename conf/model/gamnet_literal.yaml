defaults:
  - gamnet
  - _self_

name: gamnet_literal
description: GAMNet, with its equations exactly as printed.
adam_lr: 1e-3
network:
  gam:
    reduction: sum
    normaliser: signed_sum
    energy: square_of_sum
    noise_at_test: true
