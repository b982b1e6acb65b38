defaults:
  - adam
  - _self_

name: sgd  # with Nesterov momentum
lr: 0.03
weight_decay: 5e-4
