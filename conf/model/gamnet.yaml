defaults:
  - cnn
  - _self_

name: gamnet
description: GAMNet, with equations 18 to 22 in a form that trains stably.
network:
  _target_: bench.networks.gamnet.GamNet
  width: 64
  gam:
    reduction: mean
    normaliser: l1
    energy: sum_of_squares
    noise_at_test: false
    alpha: 1
    beta: 1
    gamma: 1
    delta: 1
    sigma: 0.1
    theta: 1
    without: []
