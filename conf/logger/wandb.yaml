# @package _global_
logger: wandb
wandb:
  project: ${oc.env:WANDB_PROJECT,gesture-bench}
  entity: null
  group: null  # by default, one for each command line
  images: false  # a run's figures, some of which show your data
