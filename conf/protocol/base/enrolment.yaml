# @package protocol
_target_: bench.data.enrolment.Enrolment
fits: pooled
validates: true
enrolled: null
shuffled_labels: false
