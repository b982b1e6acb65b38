"""Side-by-side timings against the usual way of doing the same work."""
