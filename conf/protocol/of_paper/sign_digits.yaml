# @package _global_
# The paper gives no split. We take 80/20, and draw the validation samples from the 80.
split:
  test_fraction: 0.2
