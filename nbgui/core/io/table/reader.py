"""From a grid of cells to a dataset."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from nbgui.core.arrays import Floats, Ints
from nbgui.core.data.dataset import Attribute, Dataset, Kind
from nbgui.core.errors import UserError
from nbgui.core.formatting import counted, listed, quoted
from nbgui.core.io.cells import ahead, stoppable
from nbgui.core.io.source import Habits, Preview, Source, Written
from nbgui.core.io.table import roles
from nbgui.core.io.table.collect import Collector, Strays
from nbgui.core.io.table.grid import Grid, Rows, as_cells
from nbgui.core.io.table.labels import Vocabulary
from nbgui.core.io.table.layout import Layout, find_layout
from nbgui.core.io.table.plan import MARK_NAMES, Plan, check_kinds, make_plan
from nbgui.core.io.table.precedent import Precedent
from nbgui.core.io.target import class_name_rank, find_column, is_coded
from nbgui.core.limits import check_table_size
from nbgui.core.notice import Notice
from nbgui.core.work import Progress, silent, stage

PASTED = "Pasted table"
_PREVIEW_ROWS = 100


@dataclass(frozen=True)
class _Columns:
    attributes: list[Attribute]
    notices: list[Notice]
    # Each row's number in the file, from 1.
    row_numbers: Ints
    # Whether the day is first, for the columns of dates that were read in either order.
    orders: dict[str, bool]


def read_table(
    grid: Grid,
    path: Path | None,
    progress: Progress,
    layout: Layout | None = None,
    precedent: Precedent | None = None,
) -> Source:
    """A test or new file comes with the layout that suits its training data, and its precedent."""
    layout = layout or find_layout(grid.head, grid.options)
    width = len(layout.names)
    check_table_size(0, width)
    check_kinds(grid.options, layout)
    capacity = grid.capacity(width, progress)
    rest = grid.rows(layout.skip, width, (), lambda _: progress(0))
    plan = make_plan(_head_rows(grid, layout), rest, layout, grid.options, precedent)

    def batches(marks: dict[int, str]) -> Iterable[Rows]:
        # The last column stays text, where a row of question marks differs from a blank one.
        # So do whole numbers, whose spelling may yet show them to be codes.
        plain = [c for c, mark in marks.items() if mark == "." and c < width - 1 and c not in plan.whole]
        return ahead(grid.rows(layout.skip, width, plain, stage(progress, 0, 0.9)))

    read = _read_columns(grid, layout, plan, capacity, batches, lambda: progress(0.9), precedent)
    attributes, target, more_notices = _finish(read.attributes, layout, grid)
    places = {name: column for column, name in enumerate(layout.names)}
    written = Written(grid, layout, [places[a.name] for a in attributes], read.row_numbers)
    header = f"names in row {layout.header_row}" if layout.header_row else "no header"
    return Source(
        Dataset(Path(path.name.removesuffix(".gz")).stem if path else PASTED, attributes),
        target,
        path,
        f"Read as {grid.described}, with {header} and a decimal {MARK_NAMES[plan.decimal]}.",
        (*grid.notices, *layout.notices, *plan.notices, *read.notices, *more_notices),
        replace(
            grid.options,
            header_row=layout.header_row,
            decimal=plan.decimal,
            habits=_habits(grid, layout, plan, read),
        ),
        written if precedent else None,
    )


def _habits(grid: Grid, layout: Layout, plan: Plan, read: _Columns) -> Habits:
    given, orders = grid.options.day_first, set(read.orders.values())
    return Habits(
        plan.decimal if plan.is_settled else None,
        orders.pop() if given is None and len(orders) == 1 else given,
        {layout.names[column]: mark for column, mark in plan.marks.items() if mark != plan.decimal},
        read.orders,
    )


def preview_table(grid: Grid) -> Preview:
    rows = tuple(map(tuple, grid.head[:_PREVIEW_ROWS]))
    options, kinds = grid.options, {}
    try:
        layout = find_layout(grid.head, options)
        options = replace(options, header_row=layout.header_row)
        kinds = dict.fromkeys(layout.names, Kind.NUMERIC)
        head = _head_rows(grid, layout)
        # With any mark, the kinds are the same, and they are worth showing while the mark is in doubt.
        plan = make_plan(head, (), layout, replace(options, decimal=options.decimal or "."))
        read = _read_columns(grid, layout, plan, len(head.numbers), lambda _: [head], lambda: silent(0))
        kinds = {attribute.name: attribute.kind for attribute in _finish(read.attributes, layout, grid)[0]}
        options = replace(options, decimal=make_plan(head, (), layout, options).decimal)
    except UserError as error:
        return Preview(rows, grid.sheets, options, kinds, str(error))
    return Preview(rows, grid.sheets, options, kinds)


def _head_rows(grid: Grid, layout: Layout) -> Rows:
    body = grid.head[layout.skip :]
    return Rows(as_cells(body, len(layout.names)), np.arange(len(body)) + layout.skip + 1)


def _read_columns(
    grid: Grid,
    layout: Layout,
    plan: Plan,
    capacity: int,
    batches: Callable[[dict[int, str]], Iterable[Rows]],
    report: Callable[[], None],
    precedent: Precedent | None = None,
) -> _Columns:
    marks = plan.marks
    while True:
        found = Collector(grid, layout, marks, plan.whole, capacity)
        found.collect(batches(marks))
        strays = found.strays()
        worded = found.spelled_as_codes() | {
            column
            for column, cells in strays.items()
            if layout.names[column] not in grid.options.kinds
            and _is_not_numbers(layout.names[column], cells, found.numbers[column][: found.row_count])
        }
        if not worded:
            break
        # Their spelling is lost in the floats, so read again. The other columns will fare as they did.
        marks = {column: mark for column, mark in marks.items() if column not in worded}
        del found
    vocabulary = stoppable(
        partial(Vocabulary, found.spellings(), found.missing_words, grid.options, report), report
    )
    worded_codes = {layout.names[column]: codes[: found.row_count] for column, codes in found.codes.items()}
    if precedent:
        vocabulary.follow(precedent, worded_codes)

    def attributes() -> Iterator[Attribute]:
        for column, name in enumerate(layout.names):
            report()
            if column in marks:
                yield Attribute(name, Kind.NUMERIC, found.numbers[column][: found.row_count])
            else:
                yield vocabulary.attribute(name, worded_codes[name])

    columns = list(attributes())
    notices = [
        _stray_notice(layout.names[column], strays[column])
        for column in sorted(strays)
        if not precedent or layout.names[column] in precedent.columns
    ]
    notices = [*found.notices, *_few(notices), *_few(vocabulary.notices)]
    return _Columns(columns, notices, found.row_numbers[: found.row_count], vocabulary.orders)


def _is_not_numbers(name: str, strays: Strays, values: Floats) -> bool:
    numbers = values[~np.isnan(values)]
    if class_name_rank(name) or strays.count > len(numbers):
        return True
    if strays.count <= max(len(numbers) / 9, min(2, (len(numbers) + 2) // 4)):
        return False
    # A word that is common is one category among a few, or else a stand-in among measurements.
    return strays.distinct > 2 or len(np.unique(numbers)) < 7


def _stray_notice(name: str, strays: Strays) -> Notice:
    cells = [f"{quoted(text)} in row {row:,}" for row, text in strays.examples]
    more = [f"{strays.count - len(cells):,} more"] * (strays.count > len(cells))
    fact = f"In {quoted(name)}, what is not a number is taken as missing: {listed(cells + more, 9)}."
    return Notice(fact, quotes_cell=True)


def _few(notices: list[Notice], most: int = 8) -> list[Notice]:
    more = len(notices) - most
    return (
        notices
        if more < 2
        else [*notices[:most], Notice(f"There are {counted(more, 'more notice')} of this sort.")]
    )


def _finish(
    columns: list[Attribute], layout: Layout, grid: Grid
) -> tuple[tuple[Attribute, ...], int, list[Notice]]:
    """Drop blank columns, set identifiers aside, and choose the class."""
    given, wanted = grid.options.kinds, grid.options.target
    attributes: list[Attribute] = []
    identifiers, renamed, leading = [], [], True
    for attribute, written in zip(columns, layout.written_names, strict=True):
        if not written and len(columns) > 1 and attribute.name not in given and attribute.missing.all():
            continue
        if written and written != attribute.name:
            renamed.append(quoted(attribute.name))
        guessed = attribute.kind is Kind.NUMERIC and attribute.name not in given
        if guessed and (
            roles.is_running_number(attribute, len(attributes), len(columns))
            or (layout.header_row and roles.is_identifier(written, attribute.values, leading))
        ):
            identifiers.append(len(attributes))
        leading = leading and not written
        attributes.append(attribute)
    if not attributes:
        raise UserError("It holds no values.")
    target = None if wanted is None else find_column(attributes, wanted)
    for index in set(identifiers) - {target}:
        attributes[index] = roles.as_labels(attributes[index], Kind.TEXT)
    notices = [Notice(f"Names that came twice were numbered: {listed(renamed)}.")] if renamed else []
    if grid.options.lenient:  # The training data gives the columns their roles.
        return tuple(attributes), len(attributes) - 1, notices
    return _with_class(attributes, target, notices, layout, given)


def _with_class(
    attributes: list[Attribute],
    target: int | None,
    notices: list[Notice],
    layout: Layout,
    given: Collection[str],
) -> tuple[tuple[Attribute, ...], int, list[Notice]]:
    if aside := [quoted(a.name) for a in attributes if a.kind is Kind.TEXT and a.name not in given]:
        notices.append(
            Notice(
                f"Set aside as free text or identifiers: {listed(aside)}.",
                "You can set another type.",
                "--type",
            )
        )
    if len(layout.names) == 1:
        notices.append(
            Notice("Only one column was found.", "If there are more, set the separator.", "--separator")
        )
    target = roles.default_target(attributes) if target is None else target
    chosen = attributes[target]
    if chosen.name not in given and is_coded(chosen):
        attributes[target] = roles.as_labels(chosen, Kind.NOMINAL)
        notices.append(Notice(f"The numbers in {quoted(chosen.name)} are taken as the names of classes."))
    return tuple(attributes), target, notices
