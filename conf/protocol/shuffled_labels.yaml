# A control, under which every method should fall to chance.
defaults:
  - base/enrolment
  - _self_

name: shuffled_labels
fits: per_action
validates: false
shuffled_labels: true
