"""Bringing a test or new file into the layout of the training data."""

from collections.abc import Iterable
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
from nbgui.core.steps.conversions import KIND_WORDS, ChangeType, convert
from nbgui.core.steps.matching import match_columns, match_labels
from nbgui.core.steps.new_columns import AddColumns, NewColumn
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

    layout, lineage = _layout(prepared), prepared.lineage
    old, new = ([a.name for a in table.attributes] for table in (layout, prepared.table))
    used = lineage.with_sources([*prepared.training.predictors, prepared.training.target])
    like = Training(replace(training, dataset=layout), new, used, partial(match_columns, old, new))
    return read_like(path, like, given, progress)


def replay(
    prepared: Prepared, source: Source, progress: Progress = silent, classes: bool = True
) -> MatchedFile:
    """Match columns and labels, and run the steps that change columns. `classes` is off for new data."""
    training, found = prepared.training, source.dataset
    places, lineage = column_places(prepared, source), prepared.lineage
    wanted = (*training.predictors, *[training.target] * classes)
    inputs = {index: lineage.inputs(index, places) for index in wanted}
    made = [index for index in wanted if inputs[index] <= places.keys()]
    given = {i: found.attributes[places[i]] for i in sorted(set().union(*(inputs[index] for index in made)))}

    free = {index for index in given if training.table.attributes[index].as_words}
    table, unread, gaps = _through_steps(prepared, found, given, free, stage(progress, 0, 0.6))

    columns, losses, unscored = {}, [], []
    for done, index in enumerate(sorted({*made, *given})):
        progress(0.6 + 0.4 * done / (len(made) + len(given)))
        ours, theirs, own = training.table.attributes[index], table.attributes[index], given.get(index)
        if index == training.target and index in prepared.codings:
            theirs = replace(prepared.codings[index].coded(theirs), labels=ours.labels)
        if own and unread.get(index) and theirs.missing.all() and ours.kind is own.kind is Kind.NOMINAL:
            theirs, unread[index] = own, 0  # The file has been through the steps already.
        grouped = training.treatment(index).least_rows > 0
        columns[index], unseen = _with_labels_of(
            ours, theirs, len(ours.labels) - 1 if grouped else MISSING_CODE
        )
        if index in gaps:
            losses.append(gaps[index])
        if count := unread.get(index):
            kind = KIND_WORDS[prepared.table.attributes[index].kind]
            losses.append(Notice(f"In {quoted(ours.name)}, what cannot be read as {kind} {_lost(count)}."))
        if unseen and index == training.target:
            unscored.append(_unknown_classes(unseen, columns[index]))
        elif unseen and index in inputs:
            labels = listed([quoted(label) for label in unseen])
            fact = f"In {quoted(ours.name)}, what the training data does not have ({labels})"
            count = sum(unseen.values())
            fate = f"joins the rare labels in {counted(count, 'row')}" if grouped else _lost(count)
            losses.append(Notice(f"{fact} {fate}.", quotes_cell=True))
    if (more := len(losses) - MOST_COLUMNS_NAMED) > 1:
        losses[MOST_COLUMNS_NAMED:] = [Notice(f"Values count as missing in {more:,} more columns.")]
    lacking = {index: sorted(needs - places.keys()) for index, needs in inputs.items() if index not in made}
    absent = _absences(prepared, lacking, found.row_count)
    width = len(prepared.original.attributes)
    written = {index: own for index, own in given.items() if index not in free and index < width}
    guesses = *_guesses(prepared.original, written), *_other_units(prepared.original, written)
    return MatchedFile(
        _filled(training.table, found, columns), (*unscored, *absent, *losses, *guesses, *source.notices)
    )


def _layout(prepared: Prepared) -> Dataset:
    """The columns as they were read and the new ones, for their names and types. Their lengths may differ."""
    own = prepared.original.attributes
    return replace(prepared.original, attributes=(*own, *prepared.table.attributes[len(own) :]))


def column_places(prepared: Prepared, source: Source) -> dict[int, int]:
    """Where the file has each of the training data's columns, if it does."""
    old, new, found = (
        [attribute.name for attribute in table.attributes]
        for table in (_layout(prepared), prepared.table, source.dataset)
    )
    places, training = match_columns(old, new, found), prepared.training
    lineage, width = prepared.lineage, len(prepared.original.attributes)
    inputs = [sorted(lineage.inputs(index, places)) for index in training.predictors]
    if not places or (inputs and not any(index in places for some in inputs for index in some)):
        lacking = dict.fromkeys(index for some in inputs or [[training.target]] for index in some)
        needed = [quoted(new[index]) for index in lacking]
        raise UserError(
            f"The file has none of the columns that the model uses: {listed(needed)}. "
            f"Its own are {listed([quoted(name) for name in found])}. Columns are matched by name."
        )
    # Without a header the names are only positions, and all move when a column is taken out.
    lacks_only_the_class = len(found) == training.target == width - 1
    if source.options.header_row == NO_HEADER and len(found) != width and not lacks_only_the_class:
        raise UserError(
            f"The file has no header and {counted(len(found), 'column')}, and the training data has "
            f"{width:,}, so there is no telling which is which. Give both files a row of names."
        )
    return places


def _through_steps(
    prepared: Prepared, found: Dataset, given: dict[int, Attribute], free: set[int], progress: Progress
) -> tuple[Dataset, dict[int, int], dict[int, Notice]]:
    """The file after the steps; by column, how many cells could not be read, and which got no value.

    `free` are the columns of free text, which stay as they are written.
    """
    unread: dict[int, int] = {}
    gaps: dict[int, Notice] = {}
    steps, target = prepared.recipe.table_steps, prepared.training.target
    retyped = {index for step in steps if isinstance(step, ChangeType) for index in step.attributes}

    def take_in(layout: Dataset, start: int) -> dict[int, Attribute]:
        columns = {}
        for index in (index for index in given if start <= index < len(layout.attributes)):
            progress(0.5)
            ours, own = layout.attributes[index], given[index]
            theirs = _converted(own, ours)
            if theirs is not own:
                unread[index] = int(np.count_nonzero(theirs.missing & ~own.missing))
            if ours.kind.has_labels and index not in free:
                theirs = _spelled_like(ours, theirs, index in retyped)
            columns[index] = replace(ours, values=theirs.values, labels=theirs.labels, zones=theirs.zones)
        return columns

    table = _filled(prepared.original, found, take_in(prepared.original, 0))
    for step, outcome in zip(steps, prepared.outcomes, strict=False):
        progress(0.9)
        width = len(table.attributes)
        if outcome.skipped_because:
            table = step.skip(table)
        elif step.replayed:
            table = _apply(step, table, target, unread)
        if isinstance(step, NewColumn) and not outcome.skipped_because and (gap := step.gaps(table))[0]:
            gaps[width] = Notice(f"{quoted(step.name)} {_lost(gap[0])}, as {gap[1]}.")
        if isinstance(step, AddColumns):
            table = table.with_attributes(take_in(table, width))
    return table, unread, gaps


def _converted(own: Attribute, ours: Attribute) -> Attribute:
    try:
        return convert(own, ours.kind)
    except UserError:
        return replace(ours, values=np.full(len(own.values), np.nan))


def _spelled_like(ours: Attribute, theirs: Attribute, with_ours: bool) -> Attribute:
    """Steps name labels as the training data spells them.

    `with_ours` lists its labels too, so that a change of type reads 1,250 or 3/4/24 as it did there.
    """
    codes = zip(match_labels(theirs.labels, ours.labels), theirs.labels, strict=True)
    theirs = relabelled(theirs, [text if at is None else ours.labels[at] for at, text in codes])
    return replace(theirs, labels=tuple(dict.fromkeys(theirs.labels + ours.labels))) if with_ours else theirs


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


def _with_labels_of(ours: Attribute, theirs: Attribute, other: int) -> tuple[Attribute, dict[str, int]]:
    """Their values under our labels, with `other` for any that we lack, and how many rows hold those."""
    if ours.as_words:
        return replace(ours, values=theirs.values, labels=theirs.labels), {}
    if not ours.kind.has_labels or theirs.labels == ours.labels:
        return replace(ours, values=theirs.values, zones=theirs.zones), {}
    places = match_labels(theirs.labels, ours.labels)
    codes = np.array([*(other if at is None else at for at in places), MISSING_CODE], np.int32)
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


def _other_units(original: Dataset, given: dict[int, Attribute]) -> list[Notice]:
    pairs = [(original.attributes[index], own) for index, own in given.items()]
    return [
        Notice(
            f"{quoted(ours.name)} is in {own.unit} here, but in {ours.unit} in the training data.", grave=True
        )
        for ours, own in pairs
        if ours.unit and own.unit and ours.unit.casefold() != own.unit.casefold()
    ]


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


def _absences(prepared: Prepared, lacking: dict[int, list[int]], rows: int) -> list[Notice]:
    """`lacking` has, for each column that is wanted and cannot be had, those that the file would need."""
    training, notices = prepared.training, []

    def named(indices: Iterable[int], link: str = "and") -> str:
        return listed([quoted(training.table.attributes[index].name) for index in indices], link=link)

    if needs := lacking.get(training.target):
        notices.append(f"The file has no column {named(needs, 'or')} to check the answers by.")
    if lost := [index for index in lacking if index != training.target]:
        needs = sorted({need for index in lost for need in lacking[index]})
        which = named(lost) if needs != lost else "each" if lost[1:] else "it"
        which = f"each of {which}" if needs != lost and lost[1:] else which
        notices.append(
            f"The file lacks the column{'s' * (len(needs) > 1)} {named(needs)}, so {which} {_lost(rows)}."
        )
    return list(map(Notice, notices))
