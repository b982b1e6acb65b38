"""Comparing sequences of feature vectors: dynamic time warping, reductions and matchers."""
