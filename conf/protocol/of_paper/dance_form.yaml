# @package _global_
# 70/15/15
split:
  test_fraction: 0.15
  val_fraction: 0.1765  # 15 of the other 85
