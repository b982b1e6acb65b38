defaults:
  - base/enrolment
  - _self_

name: unseen_action
fits: unseen_action
