"""Threads for reading. They pay because polars and fastexcel work without holding the GIL."""

import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from itertools import islice

from nbgui.core.work import Item, Outcome


def ahead(items: Iterator[Item]) -> Iterator[Item]:
    """The same items, with the next one made in a thread while the caller works on this one."""
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, items, None)
        while (item := coming.result()) is not None:
            coming = pool.submit(next, items, None)
            yield item


def two_at_once(work: Callable[[Item], Outcome], items: Iterator[Item]) -> Iterator[Outcome]:
    """work(item) in order, from two threads, while the caller makes the items and uses the outcomes."""
    with ThreadPoolExecutor(2) as pool:
        running = deque(pool.submit(work, item) for item in islice(items, 2))
        while running:
            running.extend(pool.submit(work, item) for item in islice(items, 1))
            yield running.popleft().result()


def stoppable(work: Callable[[], Item], report: Callable[[], None]) -> Item:
    """For a library call that cannot be interrupted: on Stop, its thread is left to run out."""
    outcome: Future[Item] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    while not wait([outcome], timeout=0.05).done:
        report()
    return outcome.result()
