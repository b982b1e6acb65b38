# @package _global_
# The paper gives no split. We take 80/20, clip by clip, and validate on some of the 80.
split:
  test_fraction: 0.2
