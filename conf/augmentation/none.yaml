name: none
_target_: bench.augment.policy.Unchanged
