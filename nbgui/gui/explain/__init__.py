"""Explain: why the model decides as it does for one case."""
