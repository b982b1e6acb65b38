"""OpenCV algorithms on frames and photos."""
