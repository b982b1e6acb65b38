"""A benchmark for hand-gesture and Indian classical dance recognition."""

__version__ = "0.1.0"
