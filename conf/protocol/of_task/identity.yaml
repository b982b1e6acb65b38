# @package _global_
# One model for all actions, which is not told the action.
defaults:
  - /protocol/base/enrolment
