"""The public data sets: their download, and how each is laid out."""
