# @package _global_
budget: smoke  # its sizes are under model.budgets
