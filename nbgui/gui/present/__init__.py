"""Present: the data, the model and its result as full-screen slides."""
