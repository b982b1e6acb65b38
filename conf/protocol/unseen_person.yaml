defaults:
  - base/enrolment
  - _self_

name: unseen_person
fits: unseen_person
