"""Reading a test or new file as the training data was read."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from pathlib import Path

from nbgui.core.data.dataset import Attribute, Kind
from nbgui.core.errors import UserError
from nbgui.core.io.read import explained, open_data, read_opened, with_encoding_notice
from nbgui.core.io.source import AmbiguousTable, Habits, ReadOptions, Source
from nbgui.core.io.table.delimited import Delimited
from nbgui.core.io.table.grid import Grid
from nbgui.core.io.table.header import by_code
from nbgui.core.io.table.layout import Layout, find_layout
from nbgui.core.io.table.looks import COLUMNS_JUDGED, filled, is_figure
from nbgui.core.io.table.precedent import Precedent
from nbgui.core.io.table.reader import read_table
from nbgui.core.io.text import Text
from nbgui.core.work import Progress, silent, stage


@dataclass(frozen=True)
class Training:
    source: Source
    # The columns' names after the steps, and the indices of those that the model uses.
    names: Sequence[str]
    used: Collection[int]
    # From a file's names to where it has each training column.
    places: Callable[[Sequence[str]], dict[int, int]]


@dataclass(frozen=True)
class _Opening:
    """One way to cut a file into columns."""

    grid: Grid
    layout: Layout
    # By place in the file.
    columns: dict[int, Attribute]
    # How many columns the training data has.
    wanted: int

    @cached_property
    def width(self) -> int:
        return max(map(len, self.grid.head[self.layout.skip :]), default=0)

    @cached_property
    def fit(self) -> tuple[int, float, int]:
        """The training columns that it finds, then the share of cells that suit them, then few others."""
        rows, suited, judged = self.grid.head[self.layout.skip :][:100], 0, 0
        for place, column in list(self.columns.items())[:COLUMNS_JUDGED]:
            labels = set(column.labels[:1_000])
            cells = [cell for row in rows if place < len(row) and (cell := row[place].strip())]
            suited += sum(cell in labels if column.kind.has_labels else is_figure(cell) for cell in cells)
            judged += len(cells)
        # Without a header, columns are found only if all are there, or all but the class.
        is_whole = self.wanted - len(self.layout.names) in (0, 1)
        found = len(self.columns) if self.layout.header_row else min(is_whole, len(self.columns))
        return found, suited / max(1, judged), -self.width


def read_like(path: Path, training: Training, given: ReadOptions, progress: Progress = silent) -> Source:
    """`given` options of layout hold unless another layout finds more of the training columns."""
    habits = training.source.options.habits
    # An option that the training data was read with is one of its habits, and is insisted on only in doubt.
    relaxed = replace(
        given,
        decimal=None if given.decimal == habits.decimal else given.decimal,
        day_first=None if given.day_first == habits.day_first else given.day_first,
    )
    if relaxed != given:
        with suppress(AmbiguousTable):
            return _read(path, training, relaxed, progress)
    return _read(path, training, given, progress)


def _read(path: Path, training: Training, given: ReadOptions, progress: Progress) -> Source:
    ours, habits = training.source.dataset, training.source.options.habits
    renamed = [replace(a, name=new) for a, new in zip(ours.attributes, training.names, strict=True)]
    options = replace(given, habits=habits).like(replace(ours, attributes=(*renamed, *ours.attributes)))
    with explained(f"Cannot open {path.name or path}."):
        opened = _open(path, options, stage(progress, 0, 0.1))
        if isinstance(opened, Text):
            encoding = _encodings(opened.encoding, given, training)[0]
            source = read_opened(replace(opened, encoding=encoding), path, options, stage(progress, 0.1, 1))
        else:
            best = _best(_grids(path, opened, options, training, lambda _: progress(0.1)), training)
            columns = {best.layout.names[place]: column for place, column in best.columns.items()}
            own = given.like(replace(ours, attributes=tuple(replace(a, name=n) for n, a in columns.items())))
            best.grid.options = replace(best.grid.options, kinds=own.kinds, labels=own.labels)
            precedent = _precedent(columns, training, given)
            source = read_table(best.grid, path, stage(progress, 0.1, 1), best.layout, precedent)
    settled = source.options.encoding in (given.encoding, training.source.options.encoding)
    return source if settled else with_encoding_notice(source)


def _open(path: Path, options: ReadOptions, progress: Progress) -> Text | Grid:
    if options.encoding:
        with suppress(UserError, UnicodeError):
            return open_data(path, replace(options, encoding=None), progress)
    return open_data(path, options, progress)


def _encodings(detected: str, given: ReadOptions, training: Training) -> list[str]:
    """Unicode proves itself. A guess from a few words is worth less than the training data's encoding."""
    if detected.startswith("utf"):
        return [detected]
    earlier = [name for name in (given.encoding, training.source.options.encoding) if name]
    return list(dict.fromkeys([*(n for n in earlier if not n.lower().startswith("utf")), detected, "cp1252"]))


def _grids(
    path: Path, first: Grid, options: ReadOptions, training: Training, progress: Progress
) -> Iterator[Grid]:
    """The likeliest first."""
    earlier = training.source.options
    if isinstance(first, Delimited):
        # With a semicolon, one column of numbers with decimal commas stays whole.
        separators = dict.fromkeys([first.options.separator, earlier.separator, None, ";"])
        for encoding, mark in product(_encodings(first.text.encoding, options, training), separators):
            progress(0)
            with suppress(UserError, UnicodeError, LookupError):
                yield Delimited(replace(first.text, encoding=encoding), replace(options, separator=mark))
    if not first.sheets or options.sheet:
        yield first
        return
    opened = first.options.sheet
    for sheet in sorted(first.sheets, key=lambda name: (name != earlier.sheet, name != opened)):
        with suppress(UserError):
            other = first if sheet == opened else open_data(path, replace(options, sheet=sheet), progress)
            assert not isinstance(other, Text)
            yield other


def _best(grids: Iterator[Grid], training: Training) -> _Opening:
    ours, openings, problems = training.source.dataset.attributes, [], []
    needed = set(training.used) - {training.source.target}
    for grid in grids:
        for header_row in dict.fromkeys([grid.options.header_row, None]):
            try:
                layout = find_layout(grid, replace(grid.options, header_row=header_row))
            except UserError as problem:
                problems.append(problem)
                continue
            layout = _named_like(layout, training)
            places = training.places(layout.names)
            opening = _Opening(
                grid, layout, {place: ours[index] for index, place in places.items()}, len(ours)
            )
            is_unicode = (grid.options.encoding or "utf").startswith("utf")
            is_sure = is_unicode and opening.width <= filled(layout.written_names)
            if (grid.typed or is_sure) and places and needed <= places.keys():
                return opening
            openings.append(opening)
    if not openings:
        raise problems[0]
    best = max(openings, key=lambda opening: opening.fit)
    return best if best.columns else openings[0]


def _named_like(layout: Layout, training: Training) -> Layout:
    """A survey's question is known by its code, whether or not its wording follows."""
    ours = [attribute.name for attribute in training.source.dataset.attributes]
    known = dict(zip(ours, ours, strict=True)) | by_code(ours)
    codes = {name: code for code, name in by_code(layout.names).items()}
    names = [known.get(name) or known.get(codes.get(name, name), name) for name in layout.names]
    return replace(layout, names=names) if len(set(names)) == len(names) else layout


def _precedent(columns: dict[str, Attribute], training: Training, given: ReadOptions) -> Precedent:
    read, ours = training.source.options, training.source.dataset.attributes
    used = {ours[index].name for index in training.used}
    marks = {name: read.habits.marks.get(a.name, read.habits.decimal) for name, a in columns.items()}
    orders = {name: _order(a, read.habits) for name, a in columns.items() if a.kind is Kind.DATE}
    return Precedent(
        columns,
        {name for name, column in columns.items() if column.name in used},
        {name: mark for name, mark in marks.items() if mark and not given.decimal},
        {name: order for name, order in orders.items() if order is not None},
        {name: read.habits.units.get(column.name, "") for name, column in columns.items()},
        read.separator,
    )


def _order(column: Attribute, habits: Habits) -> bool | None:
    """An ARFF file declares it, unless its dates start with the year."""
    declared = {"d": True, "M": False}.get((column.date_format or "")[:1])
    return habits.orders.get(column.name, habits.day_first if declared is None else declared)
