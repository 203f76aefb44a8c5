"""Plots. The only package that imports pyqtgraph."""
