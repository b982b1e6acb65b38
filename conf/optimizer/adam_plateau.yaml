# The dance paper's. It names the plateau's settings, and gives no values.
defaults:
  - adam
  - _self_

schedule: constant
warmup: 0
decay: 1e-6
plateau: {factor: 0.2, patience: 2, cooldown: 1, min_lr: 1e-6}
