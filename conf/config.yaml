# A later group may choose an earlier one: a task its data and model, a model its augmentation and optimizer.
defaults:
  - _self_
  - data: auto
  - preprocess: none
  - augmentation: auto
  - optimizer: auto
  - protocol: strict
  - search: none
  - logger: csv
  - model: gamnet
  - task: mudra
  - budget: quick
  - experiment: null
  - override hydra/job_logging: none
  - override hydra/hydra_logging: none

seed: 0
split:
  seed: 0  # apart from `seed`, so that all seeds and models meet the same samples
  val_fraction: 0.15
  test_fraction: 0.3
  folds: 1
segmenter:  # for a model that works on masks
  model: effunet_b0
  overrides: []
  run: null
device: auto
devices: 1  # processes that train one network together
precision: auto
robustness: false
output_dir: outputs
force: false
checkpoint_every: 10  # seconds

# Runs name their own folders, so Hydra writes none.
hydra:
  output_subdir: null
  sweep:
    dir: ${output_dir}
    subdir: .
  job:
    name: bench
    chdir: false
