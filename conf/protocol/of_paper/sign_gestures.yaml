# @package _global_
defaults:
  - sign_digits
