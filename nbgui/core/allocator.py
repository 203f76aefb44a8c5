"""Settings for glibc's memory allocator, whose defaults suit threads with large arrays badly."""

import ctypes
import sys

TRIM_THRESHOLD, MMAP_THRESHOLD, ARENA_MAX = -1, -3, -8


def tune_allocator() -> None:
    """Call it before any thread starts.

    By default each thread hoards the memory that it has freed, which adds 300 MB on a million rows, while
    scratch arrays go back to the system at once, only to be faulted in again for the next fold.
    """
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(ARENA_MAX, 1)
        mallopt(MMAP_THRESHOLD, 32 << 20)
        mallopt(TRIM_THRESHOLD, 128 << 20)
