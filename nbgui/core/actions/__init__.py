"""What the window and the command line both do, from start to finish."""
