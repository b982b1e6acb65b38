# @package _global_
budget: quick  # its sizes are under model.budgets
