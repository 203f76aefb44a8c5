"""Writing a project file."""

import json
from pathlib import Path
from typing import Any, cast
from zipfile import ZipFile, ZipInfo

import msgspec
import numpy as np

from nbgui.core.data.dataset import Attribute, Dataset
from nbgui.core.evaluation.compare import Comparison, Entry
from nbgui.core.evaluation.runs import Run, Setup
from nbgui.core.io.atomic import Stamp, replacing
from nbgui.core.io.source import Source
from nbgui.core.project import EXTENSION, Project, manifest
from nbgui.core.project.archive import Members
from nbgui.core.work import Progress, silent


def save_project(
    project: Project, path: Path, progress: Progress = silent, known: Stamp | None = None
) -> None:
    """Raises ChangedOnDisk if the file there is no longer the version `known`."""
    packer = _Packer()
    # numpy's numbers pass for Python's everywhere else, so any setting may hold one.
    contents = msgspec.to_builtins(packer.pack(project), enc_hook=np.generic.item)
    with replacing(path, EXTENSION, known) as scratch, ZipFile(scratch, "w") as archive:
        archive.writestr(ZipInfo(manifest.MANIFEST_NAME), json.dumps(contents))
        packer.members.write(archive, progress)


class _Packer:
    def __init__(self) -> None:
        self.members = Members()
        self._tables: dict[Dataset, int] = {}
        self._sources: dict[Source, int] = {}

    def pack(self, project: Project) -> manifest.Manifest:
        setup, runs = self._setup(project.setup), [self._run(run) for run in project.runs]
        sources = [self._source(source) for source in self._sources]
        tables = [self._table(table) for table in self._tables]
        current = None if project.current_run is None else project.runs.index(project.current_run)
        return manifest.Manifest(
            "nbgui project",
            manifest.VERSION,
            tables,
            sources,
            setup,
            runs,
            current,
            project.foreword,
            project.measure,
        )

    def _source_number(self, source: Source) -> int:
        return self._sources.setdefault(source, len(self._sources))

    def _table_number(self, table: Dataset) -> int:
        return self._tables.setdefault(table, len(self._tables))

    def _setup(self, setup: Setup) -> manifest.StoredSetup:
        recipe = setup.prepared.recipe
        # Under any other test the window does not show the file, so its rows would be passed on unawares.
        test_file = setup.tested_file
        return manifest.StoredSetup(
            self._source_number(setup.source),
            recipe.target,
            cast(Any, recipe.table_steps),
            cast(Any, recipe.learned_steps),
            setup.options,
            setup.plan,
            None if test_file is None else self._source_number(test_file),
            setup.rule,
        )

    def _run(self, run: Run) -> manifest.StoredRun:
        add, outcome = self.members.add, run.outcome
        stored: manifest.StoredResult | manifest.StoredComparison
        if isinstance(outcome, Comparison):
            entries = [self._entry(entry) for entry in outcome.entries]
            stored = manifest.StoredComparison(entries, add(outcome.judging.sizes), outcome.cross_validated)
        else:
            made = outcome.predictions
            tested = None if outcome.tested is outcome.training.table else self._table_number(outcome.tested)
            stored = manifest.StoredResult(
                tested, add(made.rows), add(made.folds), add(made.probabilities), add(made.training_weights)
            )
        return manifest.StoredRun(run.name, run.notices, self._setup(run.setup), stored)

    def _entry(self, entry: Entry) -> manifest.StoredEntry:
        found = entry.figures
        members = map(self.members.add, (found.overall, found.repeats, found.folds, found.tested))
        return manifest.StoredEntry(entry.role, entry.key, entry.name, entry.note, found.rows, *members)

    def _source(self, source: Source) -> manifest.StoredSource:
        # The name alone: a project is passed on, and its author's folders are nobody's business.
        file_name = None if source.path is None else source.path.name
        table = self._table_number(source.dataset)
        return manifest.StoredSource(
            table,
            source.target,
            file_name,
            source.summary,
            source.notices,
            source.options,
            source.target_declared,
        )

    def _table(self, table: Dataset) -> manifest.StoredTable:
        columns = [self._column(attribute) for attribute in table.attributes]
        weights = None if table.weights is None else self.members.add(table.weights)
        origins = None if table.origins is None else self.members.add(table.origins)
        return manifest.StoredTable(table.name, table.description, table.row_count, columns, weights, origins)

    def _column(self, column: Attribute) -> manifest.StoredColumn:
        values = self.members.add(column.values)
        labels = self.members.add(column.labels) if column.labels else None
        return manifest.StoredColumn(
            column.name,
            column.kind,
            values,
            labels,
            float(column.weight),
            column.date_format,
            column.left_out,
            column.as_words,
            column.unit,
            column.clock,
            None if column.zones is None else self.members.add(column.zones),
        )
