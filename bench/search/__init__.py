"""Hyperparameter search: Lion Swarm Optimization as an Optuna sampler."""
