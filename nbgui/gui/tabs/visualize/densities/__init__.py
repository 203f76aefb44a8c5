"""The Densities view: what the model has learned about each attribute."""
