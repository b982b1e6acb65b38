"""Data sets, their download and cache, and the protocols that split them."""
