# @package _global_
logger: csv
wandb: null
