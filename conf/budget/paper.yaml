# @package _global_
budget: paper  # its sizes are under model.budgets
