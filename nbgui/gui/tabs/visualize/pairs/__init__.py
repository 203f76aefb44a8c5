"""Pairs: which attributes depend on each other, and what two of them decide."""
