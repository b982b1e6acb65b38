# @package _global_
# One model for each action, on the whole of the enrolled half.
defaults:
  - /protocol/base/enrolment
  - _self_

protocol:
  fits: per_action
  validates: false
