"""Work off the window's thread. This is the only part of the window that knows about threads."""

import gc
import sys
import time
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from nbgui.core.errors import Cancelled, UserError
from nbgui.core.work import Progress

Output = TypeVar("Output")

_REST_EVERY, _REST = 0.02, 0.0002  # seconds
OUT_OF_MEMORY = "There is not enough memory for that. Close other programs, or work on a sample of the rows."


@dataclass(frozen=True)
class Activity:
    """What the status bar shows: a job's label and the share of it that is done."""

    label: str
    share: float


@dataclass(eq=False)
class _Job:
    key: Hashable
    done: Callable[[Any], object]
    label: str | None
    failed: Callable[[UserError], object] | None
    stopped: Callable[[], object] | None

    @property
    def output(self) -> Path | None:
        last = self.key[-1] if isinstance(self.key, tuple) else None
        return last if isinstance(last, Path) else None


@dataclass(eq=False)
class _Ticket:
    """All that a worker holds of a job, so that the last reference to a widget never drops there."""

    share: float = 0.0
    cancelled: bool = False
    outcome: object = None
    error: BaseException | None = None
    rested_at: float = 0.0

    def report(self, share: float) -> None:
        if self.cancelled:
            raise Cancelled
        self.share = share
        # A run of tiny numpy calls takes the GIL back before the window's thread can wake up to it.
        if time.monotonic() - self.rested_at > _REST_EVERY:
            time.sleep(_REST)
            self.rested_at = time.monotonic()


class Jobs(QObject):
    """Runs work in threads and calls back on the window's thread.

    A labelled job shows in the status bar and answers to Stop. An unlabelled one is a quiet refresh of
    a view, and never waits behind a labelled one. Work must not touch widgets.

    A job that saves a file has a key such as ("export", path), and closing the window waits for it.
    """

    activity = Signal(object)  # The newest labelled job's Activity, or None when there is none.
    problem = Signal(object)  # A UserError from a job without a `failed` handler.
    crashed = Signal(object)  # Any other exception.
    wrote = Signal(bool)  # A job that saves a file has ended, and whether it succeeded.
    _finished = Signal(object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._jobs: dict[_Ticket, _Job] = {}
        self._long = ThreadPoolExecutor(3, "nbgui-job")
        self._quick = ThreadPoolExecutor(3, "nbgui-view")
        self._closed = False
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._ticker = QTimer(self, interval=50)
        self._ticker.timeout.connect(self._announce)
        self._collector = _Collector(self)
        # A repaint takes the GIL hundreds of times, and by default waits 5 ms for it each time.
        sys.setswitchinterval(0.0005)

    def submit(
        self,
        key: Hashable,
        work: Callable[[Progress], Output],
        done: Callable[[Output], object],
        *,
        label: str | None = None,
        failed: Callable[[UserError], object] | None = None,
        stopped: Callable[[], object] | None = None,
    ) -> None:
        """Start `work`. An older job with the same key is cancelled, and none of its callbacks is called.

        `done` gets the outcome and `failed` a UserError. `stopped` is called when the job ends with
        neither: the user stopped it, or it crashed.
        """
        if self._closed:
            return
        self._drop(lambda job: job.key == key)
        ticket = _Ticket()
        self._jobs[ticket] = _Job(key, done, label, failed, stopped)
        (self._long if label else self._quick).submit(self._run, ticket, work)
        self._announce()

    def cancel(self, key: Hashable) -> None:
        """Forget the job with this key, without any callback."""
        if self._drop(lambda job: job.key == key):
            self._announce()

    def stop(self) -> None:
        """The user's Stop: cancel every labelled job."""
        dropped = self._drop(lambda job: bool(job.label))
        self._announce()
        for job in dropped:
            if job.stopped:
                job.stopped()
            if job.output:
                self.wrote.emit(False)

    def stop_writing(self) -> None:
        self._drop(lambda job: job.output is not None)
        self._announce()

    @property
    def writing(self) -> list[Path]:
        """The files that are being saved."""
        return [job.output for job in self._jobs.values() if job.output]

    def running(self, key: Hashable) -> bool:
        return any(job.key == key for job in self._jobs.values())

    @property
    def idle(self) -> bool:
        """Whether every job has been delivered or cancelled."""
        return not self._jobs

    def shutdown(self) -> None:
        """Cancel everything and wait for the threads. Later jobs are ignored."""
        self._closed = True
        self._drop(lambda job: True)
        self._ticker.stop()
        for pool in (self._long, self._quick):
            pool.shutdown(cancel_futures=True)
        self._collector.stop()
        gc.enable()

    def _drop(self, chosen: Callable[[_Job], bool]) -> list[_Job]:
        tickets = [ticket for ticket, job in self._jobs.items() if chosen(job)]
        for ticket in tickets:
            ticket.cancelled = True
        return [self._jobs.pop(ticket) for ticket in tickets]

    def _run(self, ticket: _Ticket, work: Callable[[Progress], object]) -> None:
        try:
            ticket.report(0.0)
            ticket.outcome = work(ticket.report)
        except MemoryError:
            ticket.error = UserError(OUT_OF_MEMORY)
        except BaseException as error:  # A panic in a Rust library is no Exception.
            if not ticket.cancelled:
                ticket.error = error
        if not ticket.cancelled:
            self._finished.emit(ticket)

    def _deliver(self, ticket: _Ticket) -> None:
        job = self._jobs.pop(ticket, None)
        # The error's traceback leads back to the ticket; that cycle would keep the job's data alive.
        error, ticket.error = ticket.error, None
        if job is None:
            return
        self._announce()
        if error is None:
            job.done(ticket.outcome)
        elif isinstance(error, UserError):
            (job.failed or self.problem.emit)(error)
        else:
            if job.stopped:
                job.stopped()
            self.crashed.emit(error)
        if job.output:
            self.wrote.emit(error is None)

    def _announce(self) -> None:
        shown = [Activity(job.label, ticket.share) for ticket, job in self._jobs.items() if job.label]
        if shown:
            self._ticker.start()
            self.activity.emit(shown[-1])
        elif self._ticker.isActive():
            self._ticker.stop()
            self.activity.emit(None)


class _Collector(QTimer):
    """Collects garbage on the window's thread, since a widget destroyed in a worker crashes Qt."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, interval=500)
        self._module_count = 0
        self.timeout.connect(self._collect)
        gc.disable()
        self.start()

    def _collect(self) -> None:
        young, middle, old = gc.get_count()
        if len(sys.modules) > self._module_count + 50:
            # A library has loaded. Its objects stay for good, and walking them takes 100 ms.
            self._module_count = len(sys.modules)
            gc.freeze()
        elif young > 700:
            gc.collect(2 if old > 2 else 1 if middle > 4 else 0)
