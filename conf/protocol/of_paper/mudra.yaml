# @package _global_
# Augment, split the copies 80/20, and test on further images.
protocol:
  test: unseen_groups
  augment_to: 25036
split:
  val_fraction: 0.2
