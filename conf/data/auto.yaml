# Each task chooses its own real data set.
