"""From videos to a folder of labelled hand crops."""
