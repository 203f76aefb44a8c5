"""Reading a project file. Nothing in it is trusted, and nothing in it is run."""

import json
import zlib
from dataclasses import replace
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import msgspec
import numpy as np
from numpy.typing import NDArray

from nbgui.core.bayes.registry import chosen_settings
from nbgui.core.data.dataset import DATE_RANGE, MISSING_CODE, Attribute, Dataset, Kind
from nbgui.core.errors import UserError
from nbgui.core.evaluation.compare import Comparison, Entry, Role
from nbgui.core.evaluation.evaluate import Result, collect
from nbgui.core.evaluation.measures import Figures, Judging, Measure
from nbgui.core.evaluation.metrics import measure
from nbgui.core.evaluation.runs import Run, Setup
from nbgui.core.io.source import Source
from nbgui.core.limits import HEAVIEST, MAX_BYTES, check_table_size
from nbgui.core.project import Project, manifest
from nbgui.core.project.archive import FLOATS, INTS, MemberReader
from nbgui.core.project.migrate import from_accuracies, from_format_1
from nbgui.core.steps.conversions import DAY
from nbgui.core.steps.prepare import Prepared, prepare
from nbgui.core.steps.recipe import Recipe
from nbgui.core.work import Progress, silent, stage

# RuntimeError covers a ZIP with a password or an unknown compression, and JSON nested without end.
DAMAGE = (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, LookupError, TypeError, OverflowError)
LARGEST = np.finfo(float).max


def load_project(path: Path, progress: Progress = silent) -> Project:
    try:
        with ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > max(MAX_BYTES, path.stat().st_size):
                raise UserError(f"It unpacks to more than the limit of {MAX_BYTES / 1e9:g} GB.")
            stored = _read_manifest(archive)
            unpacker = _Unpacker(
                stored, MemberReader(archive, stage(progress, 0, 0.6)), lambda _: progress(0.8)
            )
            setup = unpacker.setup(stored.setup)
            runs = tuple(unpacker.run(run) for run in stored.runs)
            current = None if stored.current_run is None else runs[stored.current_run]
            return Project(setup, runs, current, stored.foreword, stored.measure)
    except UserError as error:
        raise UserError(f"Cannot open {path.name}. {error}") from error
    except OSError as error:
        raise UserError(f"Cannot open {path.name}: {error.strerror or error}.") from error
    except DAMAGE as error:
        raise UserError(f"Cannot open {path.name}. It is damaged, or it is not an nbgui project.") from error


def _read_manifest(archive: ZipFile) -> manifest.Manifest:
    contents = json.loads(archive.read(manifest.MANIFEST_NAME))
    version = msgspec.convert(contents, manifest.Header).version
    if version > manifest.VERSION:
        raise UserError(
            f"It was saved by a newer nbgui, in format {version}; this one reads format {manifest.VERSION}. "
            "Update nbgui to open it."
        )
    if version == 1:
        from_format_1(contents)
    return msgspec.convert(contents, manifest.Manifest)


class _Unpacker:
    def __init__(self, stored: manifest.Manifest, members: MemberReader, progress: Progress) -> None:
        self._members, self._progress = members, progress
        for table in stored.tables:
            check_table_size(table.rows, len(table.columns))
        self._tables = [self._table(table) for table in stored.tables]
        self._sources = [self._source(source) for source in stored.sources]
        self._prepared: list[Prepared] = []

    def setup(self, stored: manifest.StoredSetup) -> Setup:
        source = self._sources[stored.source]
        chosen_settings(stored.options)  # It refuses an estimator that this version lacks.
        recipe = Recipe(stored.target, stored.table_steps, stored.learned_steps)
        prepared = next(
            (p for p in self._prepared if p.original is source.dataset and p.recipe == recipe), None
        )
        if prepared is None:
            prepared = prepare(source.dataset, recipe, self._progress, self._prepared)
            self._prepared.append(prepared)
        test_file = None if stored.test_file is None else self._sources[stored.test_file]
        _require(stored.rule.classes <= set(range(len(prepared.training.class_labels))))
        _require(set(stored.options.fixed) <= set(range(len(prepared.table.attributes))))
        return Setup(source, prepared, stored.options, stored.plan, test_file, stored.rule)

    def run(self, stored: manifest.StoredRun) -> Run:
        setup, outcome = self.setup(stored.setup), stored.outcome
        setup.prepared.training.check()
        if isinstance(outcome, manifest.StoredResult):
            return Run(stored.name, setup, self._result(setup, outcome), stored.notices)
        if isinstance(outcome, manifest.StoredComparison):
            return Run(stored.name, setup, self._comparison(setup, outcome), stored.notices)
        shape = (len(outcome.names), outcome.repeats, -1)
        right, tested = (self._floats(name).reshape(shape) for name in (outcome.right, outcome.tested))
        _require(right.size > 0 and right.shape == tested.shape)
        return Run(stored.name, setup, from_accuracies(setup, outcome.names, right, tested), stored.notices)

    def _comparison(self, setup: Setup, stored: manifest.StoredComparison) -> Comparison:
        sizes = self._floats(stored.class_weights).reshape(len(setup.prepared.training.class_labels))
        entries = tuple(map(self._entry, stored.entries))
        found = Comparison(entries, Judging(sizes, setup.rule), stored.cross_validated)
        _require(found.models[:1] == [entries[0]] and len(found.having(Role.BASELINE)) == 1 and any(sizes))
        _require(len({entry.figures.tested.shape[1] for entry in entries}) == 1)
        return found

    def _entry(self, stored: manifest.StoredEntry) -> Entry:
        overall, repeats, folds = (
            self._members.array(name, FLOATS) for name in (stored.overall, stored.repeats, stored.folds)
        )
        _require(not any(((each < 0) | np.isinf(each)).any() for each in (overall, repeats, folds)))
        repeats = repeats.reshape(len(Measure), -1)
        tested = self._floats(stored.tested).reshape(repeats.shape[1], -1)
        _require(tested.size > 0)
        figures = Figures(
            overall.reshape(len(Measure)),
            repeats,
            folds.reshape(len(Measure), *tested.shape),
            tested,
            stored.rows,
        )
        return Entry(stored.role, stored.key, stored.name, figures, stored.note)

    def _result(self, setup: Setup, stored: manifest.StoredResult) -> Result:
        training = setup.prepared.training
        _require((stored.test_table is None) == (setup.tested_file is None))
        tested = training.table if stored.test_table is None else self._tables[stored.test_table]
        for ours, theirs in zip(training.table.attributes, tested.attributes, strict=True):
            matters = (ours.usable and not ours.as_words) or ours is training.class_attribute
            _require(not matters or (ours.kind, ours.labels) == (theirs.kind, theirs.labels))
        sizes = self._floats(stored.training_weights).reshape(-1, len(training.class_labels))
        rows, folds = self._ints(stored.rows, 0, tested.row_count), self._ints(stored.folds, 0, len(sizes))
        _require(0 < len(rows) == len(folds) and len(sizes) % setup.plan.rounds == 0)
        probabilities = self._floats(stored.probabilities, 1).reshape(len(training.class_labels), len(rows))
        predictions = collect(tested, training.target, setup.plan.rounds, rows, folds, probabilities, sizes)
        predictions = replace(predictions, rule=setup.rule)
        return Result(
            training,
            setup.options.in_force(),
            setup.plan,
            tested,
            predictions,
            measure(predictions, self._progress),
        )

    def _source(self, stored: manifest.StoredSource) -> Source:
        table = self._tables[stored.table]
        _require(stored.target < len(table.attributes))
        path = None if stored.file_name is None else Path(stored.file_name)
        return Source(
            table,
            stored.target,
            path,
            stored.summary,
            stored.notices,
            stored.options,
            target_declared=stored.target_declared,
        )

    def _table(self, stored: manifest.StoredTable) -> Dataset:
        attributes = tuple(self._column(column) for column in stored.columns)
        weights = None if stored.weights is None else self._floats(stored.weights, HEAVIEST)
        origins = None if stored.origins is None else self._ints(stored.origins, 0, 2**31)
        per_row = [weights, origins, *(attribute.values for attribute in attributes)]
        _require(all(len(values) == stored.rows for values in per_row if values is not None))
        return Dataset(stored.name, attributes, weights, stored.description, origins)

    def _column(self, stored: manifest.StoredColumn) -> Attribute:
        labels: tuple[str, ...] = ()
        if stored.kind.has_labels:
            labels = () if stored.labels is None else self._members.labels(stored.labels)
            values = self._ints(stored.values, MISSING_CODE, len(labels))
        else:
            values = self._members.array(stored.values, FLOATS)
        if stored.kind is Kind.DATE:
            _require(not ((values < DATE_RANGE[0]) | (values > DATE_RANGE[1])).any())
        zones = None if stored.zones is None else self._members.array(stored.zones, FLOATS)
        _require(zones is None or bool((np.abs(zones) < DAY).all()))
        return Attribute(
            stored.name,
            stored.kind,
            values,
            labels,
            stored.weight,
            stored.date_format,
            stored.left_out,
            stored.as_words,
            stored.unit,
            stored.clock,
            zones,
        )

    def _ints(self, name: str, low: int, end: int) -> NDArray[Any]:
        values = self._members.array(name, INTS)
        _require(len(values) == 0 or (low <= int(values.min()) and int(values.max()) < end))
        return values

    def _floats(self, name: str, most: float = float(LARGEST)) -> NDArray[Any]:
        values = self._members.array(name, FLOATS)
        _require(len(values) == 0 or (values.min() >= 0 and values.max() <= most))
        return values


def _require(condition: bool) -> None:
    if not condition:
        raise ValueError("the parts of the project do not fit together")
