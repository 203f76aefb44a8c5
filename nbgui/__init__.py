"""A desktop explorer for Naive Bayes."""

import os

__version__ = "0.2.0"

# The core spreads attributes over its own threads; BLAS threads would only spin against them.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
