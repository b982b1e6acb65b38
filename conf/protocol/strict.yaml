defaults:
  - _self_
  - optional of_task: ${task}

name: strict
_target_: bench.data.protocols.Strict
