name: halves
_target_: other_kinds.HalvesOfEachAction
