"""A desktop explorer for Naive Bayes."""

import os

# The core spreads attributes over its own threads; BLAS threads would only spin against them.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
