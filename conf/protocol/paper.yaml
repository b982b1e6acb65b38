# A random split of the samples, with what the task's own paper did on top.
defaults:
  - _self_
  - optional of_paper: ${task}

name: paper
_target_: bench.data.protocols.Shuffled
