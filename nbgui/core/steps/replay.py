"""Bringing a test or new file into the layout of the training data."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from nbgui.core.data.dataset import MISSING_CODE, Attribute, Dataset, Kind
from nbgui.core.errors import UserError
from nbgui.core.formatting import counted, listed, quoted
from nbgui.core.io.read import AUTOMATIC
from nbgui.core.io.source import NO_HEADER, ReadOptions, Source
from nbgui.core.notice import Notice
from nbgui.core.steps.base import TableStep
from nbgui.core.steps.columns import ColumnStep
from nbgui.core.steps.conversions import KIND_WORDS, convert
from nbgui.core.steps.matching import match_columns, match_labels
from nbgui.core.steps.prepare import Prepared
from nbgui.core.steps.values import relabelled
from nbgui.core.work import Progress, silent, stage

MOST_COLUMNS_NAMED = 5


@dataclass(frozen=True, eq=False)
class MatchedFile:
    # Every row of the file, in order, under the training data's attributes and labels. Unused ones are blank,
    # and free text keeps its own labels.
    table: Dataset
    # What was missing, or was taken as missing, and how often.
    notices: tuple[Notice, ...]


def read_further(
    path: Path,
    training: Source,
    prepared: Prepared,
    given: ReadOptions = AUTOMATIC,
    progress: Progress = silent,
) -> Source:
    """Every test file and file to predict is read here, as the `training` data was."""
    from nbgui.core.io.further import Training, read_like

    old, new = ([a.name for a in table.attributes] for table in (prepared.original, prepared.table))
    used = {*prepared.training.predictors, prepared.training.target}
    return read_like(path, Training(training, new, used, partial(match_columns, old, new)), given, progress)


def replay(
    prepared: Prepared, source: Source, progress: Progress = silent, classes: bool = True
) -> MatchedFile:
    """Match columns and labels, and run the steps that change columns. `classes` is off for new data."""
    training, found = prepared.training, source.dataset
    wanted = (*training.predictors, *[training.target] * classes)
    places = column_places(prepared, source)
    given = {index: found.attributes[places[index]] for index in wanted if index in places}

    free = {index for index in training.predictors if training.table.attributes[index].as_words}
    table, unread = _as_original(prepared.original, found, given, free, stage(progress, 0, 0.4))
    for step, _ in prepared.applied:
        progress(0.5)
        if isinstance(step, TableStep) and step.replayed:
            table = _apply(step, table, training.target, unread)

    columns, losses, unscored = {}, [], []
    for done, (index, own) in enumerate(given.items()):
        progress(0.6 + 0.4 * done / len(given))
        ours, theirs = training.table.attributes[index], table.attributes[index]
        if index == training.target and index in prepared.codings:
            theirs = prepared.codings[index].coded(theirs)
        if unread.get(index) and theirs.missing.all() and ours.kind is own.kind is Kind.NOMINAL:
            theirs, unread[index] = own, 0  # The file has been through the steps already.
        columns[index], unseen = _with_labels_of(ours, theirs)
        if count := unread.get(index):
            kind = KIND_WORDS[prepared.table.attributes[index].kind]
            losses.append(Notice(f"In {quoted(ours.name)}, what cannot be read as {kind} {_lost(count)}."))
        if unseen and index == training.target:
            unscored.append(_unknown_classes(unseen, columns[index]))
        elif unseen:
            labels = listed([quoted(label) for label in unseen])
            fact = f"In {quoted(ours.name)}, what the training data does not have ({labels})"
            losses.append(Notice(f"{fact} {_lost(sum(unseen.values()))}.", quotes_cell=True))
    if (more := len(losses) - MOST_COLUMNS_NAMED) > 1:
        losses[MOST_COLUMNS_NAMED:] = [Notice(f"Values count as missing in {more:,} more columns.")]
    absent = _absences(prepared, [index for index in wanted if index not in given], found.row_count)
    labelled = {index: own for index, own in given.items() if index not in free}
    return MatchedFile(
        _filled(training.table, found, columns),
        (*unscored, *absent, *losses, *_guesses(prepared.original, labelled), *source.notices),
    )


def column_places(prepared: Prepared, source: Source) -> dict[int, int]:
    """Where the file has each of the training data's columns, if it does."""
    old, new, found = (
        [attribute.name for attribute in table.attributes]
        for table in (prepared.original, prepared.table, source.dataset)
    )
    places, training = match_columns(old, new, found), prepared.training
    if not places or (training.predictors and places.keys().isdisjoint(training.predictors)):
        needed = [quoted(new[index]) for index in training.predictors or (training.target,)]
        raise UserError(
            f"The file has none of the columns that the model uses: {listed(needed)}. "
            f"Its own are {listed([quoted(name) for name in found])}. Columns are matched by name."
        )
    # Without a header the names are only positions, and all move when a column is taken out.
    lacks_only_the_class = len(found) == training.target == len(old) - 1
    if source.options.header_row == NO_HEADER and len(found) != len(old) and not lacks_only_the_class:
        raise UserError(
            f"The file has no header and {counted(len(found), 'column')}, and the training data has "
            f"{len(old):,}, so there is no telling which is which. Give both files a row of names."
        )
    return places


def _as_original(
    original: Dataset, found: Dataset, given: dict[int, Attribute], free: set[int], progress: Progress
) -> tuple[Dataset, dict[int, int]]:
    """The file as the first step expects it, and how many cells of each column could not be read so.

    `free` are the columns of free text, which stay as they are written.
    """
    columns, unread = {}, {}
    for done, (index, own) in enumerate(given.items()):
        progress(done / len(given))
        ours = original.attributes[index]
        try:
            theirs = convert(own, ours.kind)
        except UserError:
            unread[index] = int(np.count_nonzero(~own.missing))
            continue
        if theirs is not own:
            unread[index] = int(np.count_nonzero(theirs.missing & ~own.missing))
        if ours.kind.has_labels and index not in free:  # Steps name labels as the training data spells them.
            codes = zip(match_labels(theirs.labels, ours.labels), theirs.labels, strict=True)
            theirs = relabelled(theirs, [text if at is None else ours.labels[at] for at, text in codes])
        columns[index] = replace(ours, values=theirs.values, labels=theirs.labels)
    return _filled(original, found, columns), unread


def _filled(layout: Dataset, found: Dataset, columns: dict[int, Attribute]) -> Dataset:
    """These columns in the layout's places, and missing values in all others."""
    blanks = {True: np.full(found.row_count, MISSING_CODE, np.int32), False: np.full(found.row_count, np.nan)}
    attributes = tuple(
        columns.get(index) or replace(attribute, values=blanks[attribute.kind.has_labels])
        for index, attribute in enumerate(layout.attributes)
    )
    return replace(found, attributes=attributes)


def _apply(step: TableStep, table: Dataset, target: int, unread: dict[int, int]) -> Dataset:
    """A change of type can meet text that the training data did not have. That is counted, not refused."""
    if not isinstance(step, ColumnStep):
        return step.apply(table, target)
    changed = {}
    for index in step.attributes:
        before = table.attributes[index]
        try:
            changed[index] = step.change(before)
        except UserError:
            changed[index] = step.change(relabelled(before, [None] * len(before.labels)))
        if changed[index].kind is not before.kind:
            unread[index] = unread.get(index, 0) + int((changed[index].missing & ~before.missing).sum())
    return table.with_attributes(changed)


def _with_labels_of(ours: Attribute, theirs: Attribute) -> tuple[Attribute, dict[str, int]]:
    """Their values under our labels, and how many rows hold each label that we do not have."""
    if ours.as_words:
        return replace(ours, values=theirs.values, labels=theirs.labels), {}
    if not ours.kind.has_labels or theirs.labels == ours.labels:
        return replace(ours, values=theirs.values), {}
    places = match_labels(theirs.labels, ours.labels)
    codes = np.array([*(MISSING_CODE if at is None else at for at in places), MISSING_CODE], np.int32)
    counts = np.bincount(theirs.values + 1, minlength=len(codes))[1:].tolist()
    unseen = {
        label: count
        for label, at, count in zip(theirs.labels, places, counts, strict=True)
        if count and at is None
    }
    return replace(ours, values=codes.take(theirs.values)), unseen


def _guesses(original: Dataset, given: dict[int, Attribute]) -> list[Notice]:
    """The labels that matched although their spelling differs."""
    guesses: dict[str, None] = {}
    for index, own in given.items():
        known = original.attributes[index].labels
        for text, at in zip(own.labels, match_labels(own.labels, known) if known else (), strict=False):
            if at is not None and known[at] != text:
                guesses[f"{quoted(text)} as {quoted(known[at])}"] = None
    fact = f"Labels spelled otherwise were matched: {listed(list(guesses))}."
    return [Notice(fact, quotes_cell=True)] if guesses else []


def _unknown_classes(unseen: dict[str, int], classes: Attribute) -> Notice:
    """`classes` are the file's, under the training data's labels."""
    found, known = (listed([quoted(label) for label in labels], 8) for labels in (unseen, classes.labels))
    some = f"{sum(unseen.values()):,} of {len(classes.values):,} rows cannot"
    return Notice(
        f"Its {quoted(classes.name)} holds {found}, but the training data has {known}, "
        f"so {'no row can' if classes.missing.all() else some} be scored.",
        "Spell the classes alike in both.",
        quotes_cell=True,
        grave=True,
    )


def _lost(count: int) -> str:
    return f"counts as missing in {counted(count, 'row')}"


def _absences(prepared: Prepared, absent: list[int], rows: int) -> list[Notice]:
    training, notices = prepared.training, []
    if training.target in absent:
        notices.append(
            f"The file has no column {quoted(training.class_attribute.name)} to check the answers by."
        )
    if names := [
        quoted(training.table.attributes[index].name) for index in absent if index != training.target
    ]:
        which = f"column {names[0]}, so it" if len(names) == 1 else f"columns {listed(names)}, so each"
        notices.append(f"The file lacks the {which} {_lost(rows)}.")
    return list(map(Notice, notices))
