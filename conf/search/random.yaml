defaults:
  - lion_swarm
  - _self_

name: random
