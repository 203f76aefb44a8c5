"""Testing a model: splits, metrics, curves and comparisons."""
