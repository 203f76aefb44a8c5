"""Summaries, usefulness and the data check, worked out a few attributes at a time."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial

from PySide6.QtCore import QObject, Signal

from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.bayes.usefulness import usefulness
from nbgui.core.data.dataset import Attribute
from nbgui.core.data.histogram import Histogram
from nbgui.core.data.summary import (
    SKETCH_BARS,
    SKETCH_CLASSES,
    RowsByClass,
    ValueCounts,
    distribution,
    tells_classes,
)
from nbgui.core.io.source import Source
from nbgui.core.steps.checks import Finding, check_data
from nbgui.core.steps.prepare import Prepared
from nbgui.core.work import Progress, spread
from nbgui.gui.state.jobs import Jobs

# One delivery: enough work to share between threads, and little enough to see the table fill in.
_BATCH_CELLS, _BATCH_ATTRIBUTES = 8_000_000, 2_000
# Up to here a histogram is counted in less time than it takes to paint.
_FEW_ROWS = 10_000


class Sketch:
    """What the list shows of an attribute. In a short table, only the histograms in sight are counted."""

    def __init__(self, attribute: Attribute, groups: RowsByClass) -> None:
        self._count = partial(distribution, attribute, groups, SKETCH_BARS)
        if attribute.as_words or len(attribute.values) + len(attribute.labels) > _FEW_ROWS:
            found = self._count()
            self.missing, self.distinct, self.histogram = found.missing, found.distinct, found.histogram
        else:
            value_counts = ValueCounts.of(attribute)
            self.missing, self.distinct = value_counts.missing, len(value_counts.values)

    @cached_property
    def histogram(self) -> Histogram:
        return self._count().histogram


class BackgroundSummaries(QObject):
    delivered = Signal(object)  # The indices of the attributes of which more is known.
    checked = Signal()

    def __init__(self, jobs: Jobs, parent: QObject) -> None:
        super().__init__(parent)
        self._jobs = jobs
        self.prepared: Prepared | None = None
        self._source: Source | None = None
        self.sketches: dict[int, Sketch] = {}
        self.gains: dict[int, float] = {}
        self.findings: tuple[Finding, ...] | None = None

    def turn_to(self, prepared: Prepared, source: Source | None) -> None:
        """Keep what is known of the columns that have not changed."""
        self.pause()
        standing = _unchanged(self.prepared.training, prepared.training) if self.prepared else set()
        self.sketches = {i: sketch for i, sketch in self.sketches.items() if i in standing}
        self.gains = {i: gain for i, gain in self.gains.items() if i in standing}
        self.prepared, self._source, self.findings = prepared, source, None

    def pause(self) -> None:
        self._jobs.cancel(self)

    def resume(self) -> None:
        if self.prepared is None or self._jobs.running(self):
            return
        training = self.prepared.training
        if batch := self._next_batch(training, self.sketches.__contains__):
            self._jobs.submit(self, partial(_sketches, training, batch), self._take_sketches)
        elif tells_classes(training.class_attribute) and (
            batch := self._next_batch(training, self.gains.__contains__)
        ):
            self._jobs.submit(self, partial(_gains, training, batch), self._take_gains)
        elif self.findings is None:
            self._jobs.submit(
                self, partial(check_data, self.prepared, source=self._source), self._take_findings
            )

    def _next_batch(self, training: TrainingData, is_known: Callable[[int], bool]) -> list[int]:
        size = min(_BATCH_ATTRIBUTES, max(2, _BATCH_CELLS // max(1, training.table.row_count)))
        return [index for index in range(len(training.table.attributes)) if not is_known(index)][:size]

    def _take_sketches(self, sketches: dict[int, Sketch]) -> None:
        self.sketches |= sketches
        self.resume()
        self.delivered.emit(list(sketches))

    def _take_gains(self, gains: dict[int, float]) -> None:
        self.gains |= gains
        self.resume()
        self.delivered.emit(list(gains))

    def _take_findings(self, findings: tuple[Finding, ...]) -> None:
        self.findings = findings
        self.checked.emit()


def _unchanged(old: TrainingData, new: TrainingData) -> set[int]:
    if old.classes is not new.classes or old.class_attribute.kind is not new.class_attribute.kind:
        return set()
    pairs = enumerate(zip(old.table.attributes, new.table.attributes, strict=False))
    return {
        index
        for index, (a, b) in pairs
        if a.values is b.values
        and (a.kind, a.as_words, old.treatment(index).least_rows)
        == (b.kind, b.as_words, new.treatment(index).least_rows)
    }


def _sketches(training: TrainingData, batch: Sequence[int], progress: Progress) -> dict[int, Sketch]:
    table = training.table
    groups = RowsByClass.of(training.class_attribute, table.weights, SKETCH_CLASSES)
    found = spread(lambda index: Sketch(table.attributes[index], groups), batch, table.row_count, progress)
    return dict(zip(batch, found, strict=True))


def _gains(training: TrainingData, batch: Sequence[int], progress: Progress) -> dict[int, float]:
    return dict(zip(batch, usefulness(training.narrowed(batch), progress)[:-1].tolist(), strict=True))
