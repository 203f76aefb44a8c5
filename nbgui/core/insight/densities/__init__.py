"""One attribute of a model, as numbers to draw."""
