defaults:
  - adam
  - _self_

name: adamw
weight_decay: 0.05
