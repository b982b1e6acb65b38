# For a model that has no recipe of its own.
defaults:
  - none
