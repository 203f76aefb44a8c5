"""From a grid of cells to a dataset."""

import math
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np

from nbgui.core.data.dataset import Attribute, Dataset, Kind
from nbgui.core.data.labels import label_rows, mostly_single
from nbgui.core.errors import UserError
from nbgui.core.formatting import quoted
from nbgui.core.io.atomic import stamp
from nbgui.core.io.source import Habits, ReadOptions, Source, Written, quoted_list
from nbgui.core.io.table import roles
from nbgui.core.io.table.collect import Collector
from nbgui.core.io.table.columns import Columns
from nbgui.core.io.table.grid import Grid, Rows, as_cells
from nbgui.core.io.table.header import by_code
from nbgui.core.io.table.layout import Layout, find_layout
from nbgui.core.io.table.plan import MARK_NAMES, Plan
from nbgui.core.io.table.precedent import Precedent
from nbgui.core.io.target import find_column, guess_class, is_coded
from nbgui.core.io.threads import ahead
from nbgui.core.limits import check_table_size
from nbgui.core.notice import Notice
from nbgui.core.work import Progress, silent, stage

PASTED = "Pasted table"
_MOST_MEASURED_CLASSES = 20


def read_table(
    grid: Grid,
    path: Path | None,
    progress: Progress,
    layout: Layout | None = None,
    precedent: Precedent | None = None,
) -> Source:
    """A test or new file comes with the layout that suits its training data, and its precedent."""
    layout = layout or find_layout(grid, grid.options)
    grid.options = options = with_full_names(grid.options, layout)
    names, width, read_at = layout.names, len(layout.names), stamp(path) if path else None
    check_table_size(0, width)
    if not options.lenient and (unknown := options.kinds.keys() - set(names)):
        columns = quoted_list(names[:100], 8)
        raise UserError(f"It has no column named {quoted(min(unknown))}. Its columns are {columns}.")
    capacity = grid.capacity(width, progress)
    rest = grid.rows(layout.skip, width, (), lambda _: progress(0))
    plan = Plan(head_rows(grid, layout), rest, layout, options, grid.typed, precedent)

    def batches(marks: dict[int, str]) -> Iterable[Rows]:
        # The last column stays text, where a row of question marks differs from a blank one.
        plain = [c for c, mark in marks.items() if mark == "." and c < width - 1 and c not in plan.as_text]
        return ahead(grid.rows(layout.skip, width, plain, stage(progress, 0, 0.9)))

    table = Table(grid, layout, plan, capacity, batches, lambda: progress(0.9), precedent)
    orders = set(table.columns.orders.values())
    habits = Habits(
        plan.decimal if plan.is_settled else None,
        orders.pop() if options.day_first is None and len(orders) == 1 else options.day_first,
        {names[column]: mark for column, mark in plan.marks.items() if mark != plan.decimal},
        table.columns.orders,
        table.columns.units,
        layout.skip > layout.header_row > 0 and not options.first_row,
    )
    header = f"names in row {layout.header_row}" if layout.header_row else "no header"
    if options.first_row or options.last_row:
        header += f", data in rows {layout.skip + 1:,} to {table.last_row:,}"
    manner = f", with {header} and a decimal {MARK_NAMES[plan.decimal]}"
    return Source(
        Dataset(
            Path(path.name.removesuffix(".gz").removesuffix(".zip")).stem if path else PASTED,
            tuple(table.attributes),
        ),
        table.target,
        path,
        f"Read as {grid.described}{'' if grid.is_bare else manner}.",
        (*grid.notices, *layout.notices, *plan.notices, *table.notices),
        replace(options, header_row=layout.header_row, decimal=plan.decimal, habits=habits),
        replace(table.written, stamp=read_at) if precedent else None,
        table.target_declared,
    )


def with_full_names(options: ReadOptions, layout: Layout) -> ReadOptions:
    """A type may be given for a survey's question by its code alone."""
    full = {code: name for code, name in by_code(layout.names).items() if code not in layout.names}
    return replace(options, kinds={full.get(name, name): kind for name, kind in options.kinds.items()})


def head_rows(grid: Grid, layout: Layout) -> Rows:
    """The first rows of data, which settle how the rest are read."""
    width, options = len(layout.names), grid.options
    if options.first_row and layout.skip >= len(grid.head):
        for rows in grid.rows(layout.skip, width, (), silent):
            return rows.keep(rows.numbers <= min(options.last_row or math.inf, layout.skip + len(grid.head)))
        raise UserError(
            f"It has no row {options.first_row:,}, so the data cannot start there.", "--first-row"
        )
    body = grid.head[layout.skip : options.last_row]
    return Rows(as_cells(body, width), np.arange(len(body)) + layout.skip + 1)


class Table:
    """The columns as attributes, with blank ones dropped, identifiers set aside, and a class."""

    def __init__(
        self,
        grid: Grid,
        layout: Layout,
        plan: Plan,
        capacity: int,
        batches: Callable[[dict[int, str]], Iterable[Rows]],
        report: Callable[[], None] = lambda: None,
        precedent: Precedent | None = None,
    ) -> None:
        measured = {column: plan.marks[column] for column in plan.measures}
        marks = {column: mark for column, mark in plan.marks.items() if column not in measured}
        while True:
            found = Collector(grid, layout, marks, plan.whole, capacity)
            found.collect(batches(marks))
            if not (worded := found.not_numbers()):
                break
            # Their spelling is lost in the floats, so read again. The other columns will fare as they did.
            measured |= {column: marks[column] for column in found.measures}
            marks = {column: mark for column, mark in marks.items() if column not in worded}
            del found
        self.last_row = int(found.row_numbers.max(initial=layout.skip))
        self._build(found, Columns(found, measured, precedent, report))
        if grid.options.lenient:  # The training data gives the columns their roles.
            return
        column, chosen = self.written.columns[self.target], self.attributes[self.target]
        is_measure = self.columns.is_measure(column) and chosen.name not in grid.options.kinds
        if is_measure and not chosen.clock and len(chosen.ranking.values) <= _MOST_MEASURED_CLASSES:
            # Classes such as "36 months" and "2+" keep their names.
            del measured[column]
            self._build(found, Columns(found, measured, precedent, report), column)
        self._give_roles(grid.options, len(layout.names))

    def _build(self, found: Collector, columns: Columns, target: int | None = None) -> None:
        layout, options = found.layout, found.grid.options
        self.columns, self.notices = columns, [*found.notices, *columns.notices]
        self.attributes: list[Attribute] = []
        self.written = Written(found.grid, layout, [], found.row_numbers)
        declared = self._keep(columns.attributes, layout, options)
        self.target_declared = declared is not None
        if target is not None:
            self.target = self.written.columns.index(target)
        elif declared is not None:
            self.target = declared
        else:
            self.target = len(self.attributes) - 1 if options.lenient else guess_class(self.attributes)

    def _keep(self, columns: list[Attribute], layout: Layout, options: ReadOptions) -> int | None:
        """Returns the class that was asked for, which is never set aside."""
        identifiers, renamed, leading = set(), [], True
        for column, (attribute, written) in enumerate(zip(columns, layout.written_names, strict=True)):
            guessed = attribute.name not in options.kinds
            if not written and len(columns) > 1 and guessed and attribute.missing.all():
                continue
            if written and attribute.name.startswith(f"{written} ("):
                renamed.append(attribute.name)
            is_bare_number = attribute.kind is Kind.NUMERIC and not attribute.unit and not attribute.clock
            if (guessed and is_bare_number) and (
                roles.is_running_number(attribute, len(self.attributes), len(columns))
                or (layout.header_row and roles.is_identifier(written, attribute.values, leading))
            ):
                identifiers.add(len(self.attributes))
            leading = leading and not written
            is_left_out = guessed and column in layout.declared.left_out
            self.attributes.append(replace(attribute, left_out=True) if is_left_out else attribute)
            self.written.columns.append(column)
        if not self.attributes:
            raise UserError("It holds no values.")
        if renamed:
            self.notices.append(Notice(f"Names that came twice were numbered: {quoted_list(renamed)}."))
        target = None if options.target is None else find_column(self.attributes, options.target)
        if target is not None:
            self.attributes[target] = replace(self.attributes[target], left_out=False)
        elif layout.declared.target in self.written.columns:
            target = self.written.columns.index(layout.declared.target)
        for index in identifiers - {target}:
            self.attributes[index] = roles.as_labels(self.attributes[index], Kind.TEXT)
        return target

    def _give_roles(self, options: ReadOptions, width: int) -> None:
        chosen, given = self.attributes[self.target], options.kinds
        if chosen.as_words and chosen.name not in given and not mostly_single(label_rows(chosen)):
            self.attributes[self.target] = replace(chosen, kind=Kind.NOMINAL)  # Classes with long names.
        texts = (a.name for a in self.attributes if a.kind is Kind.TEXT and not a.as_words)
        if aside := quoted_list(name for name in texts if name not in given):
            fact = f"Set aside as free text or identifiers: {aside}."
            self.notices.append(Notice(fact, "You can set another type.", "--type"))
        if width == 1:
            advice = "If there are more, set the separator."
            self.notices.append(Notice("Only one column was found.", advice, "--separator"))
        if chosen.name not in given and not chosen.clock and is_coded(chosen):
            self.attributes[self.target] = roles.as_labels(chosen, Kind.NOMINAL)
            fact = f"The numbers in {quoted(chosen.name)} are taken as the names of classes."
            self.notices.append(Notice(fact))
