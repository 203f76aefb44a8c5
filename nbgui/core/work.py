"""Progress, cancelling and threads for long work."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

# Takes the share done, from 0 to 1, from any thread. Raises Cancelled to stop the work.
Progress = Callable[[float], None]

# Each thread holds a few columns' worth of scratch memory, so more cores do not mean more threads.
THREADS = min(4, os.cpu_count() or 1)
# On shorter arrays numpy holds the GIL for most of a call, and threads only queue for it.
THREADED_FROM_SIZE = 30_000


def silent(share: float) -> None:
    """The Progress that nobody watches."""


def stage(progress: Progress, start: float, end: float) -> Progress:
    """The Progress of a part that fills the span from start to end of the whole."""
    return lambda share: progress(start + share * (end - start))


def side_by_side(progress: Progress, count: int) -> list[Progress]:
    """The Progress of each of so many equal parts, which may run at the same time."""
    shares = [0.0] * count

    def report(part: int, share: float) -> None:
        shares[part] = max(shares[part], share)
        progress(sum(shares) / count)

    return [partial(report, part) for part in range(count)]


def spread(
    work: Callable[[Item], Outcome], items: Sequence[Item], size: int, progress: Progress = silent
) -> Iterator[Outcome]:
    """Yield work(item) in order, using threads when `size`, the length of the arrays at work, pays."""
    if size < THREADED_FROM_SIZE or len(items) < 2:
        for done, item in enumerate(items):
            progress(done / len(items))
            yield work(item)
        return
    pool = ThreadPoolExecutor(THREADS)
    running: deque[Future[Outcome]] = deque()
    try:
        for done in range(len(items)):
            progress(done / len(items))
            ahead = items[done + len(running) : done + 2 * THREADS]
            running.extend(pool.submit(work, item) for item in ahead)
            yield running.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
