"""Preprocessing steps, and the order in which they run."""
