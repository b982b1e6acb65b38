"""Gradient descent, for any method that has a network: batches, the loop, checkpoints and weights."""
