"""From a grid of cells to a dataset."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np

from nbgui.core.data.dataset import Attribute, Dataset, Kind
from nbgui.core.data.labels import label_rows, mostly_single
from nbgui.core.errors import UserError
from nbgui.core.formatting import quoted
from nbgui.core.io.cells import ahead, stoppable
from nbgui.core.io.source import Habits, Preview, ReadOptions, Source, Written, quoted_list
from nbgui.core.io.table import roles
from nbgui.core.io.table.collect import Collector
from nbgui.core.io.table.grid import Grid, Rows, as_cells
from nbgui.core.io.table.labels import Vocabulary
from nbgui.core.io.table.layout import Layout, find_layout
from nbgui.core.io.table.plan import MARK_NAMES, Plan
from nbgui.core.io.table.precedent import Precedent
from nbgui.core.io.target import find_column, guess_class, is_coded
from nbgui.core.limits import check_table_size
from nbgui.core.notice import Notice
from nbgui.core.work import Progress, stage

PASTED = "Pasted table"
_PREVIEW_ROWS = 100


def read_table(
    grid: Grid,
    path: Path | None,
    progress: Progress,
    layout: Layout | None = None,
    precedent: Precedent | None = None,
) -> Source:
    """A test or new file comes with the layout that suits its training data, and its precedent."""
    options, layout = grid.options, layout or find_layout(grid.head, grid.options)
    names, width = layout.names, len(layout.names)
    check_table_size(0, width)
    if not options.lenient and (unknown := options.kinds.keys() - set(names)):
        columns = quoted_list(names[:100], 8)
        raise UserError(f"It has no column named {quoted(min(unknown))}. Its columns are {columns}.")
    capacity = grid.capacity(width, progress)
    rest = grid.rows(layout.skip, width, (), lambda _: progress(0))
    plan = Plan(_head_rows(grid, layout), rest, layout, options, precedent)

    def batches(marks: dict[int, str]) -> Iterable[Rows]:
        # The last column stays text, where a row of question marks differs from a blank one.
        # So do whole numbers, whose spelling may yet show them to be codes.
        plain = [c for c, mark in marks.items() if mark == "." and c < width - 1 and c not in plan.whole]
        return ahead(grid.rows(layout.skip, width, plain, stage(progress, 0, 0.9)))

    table = _Table(_collect(grid, layout, plan, capacity, batches), lambda: progress(0.9), precedent)
    orders = set(table.orders.values())
    habits = Habits(
        plan.decimal if plan.is_settled else None,
        orders.pop() if options.day_first is None and len(orders) == 1 else options.day_first,
        {names[column]: mark for column, mark in plan.marks.items() if mark != plan.decimal},
        table.orders,
    )
    header = f"names in row {layout.header_row}" if layout.header_row else "no header"
    return Source(
        Dataset(Path(path.name.removesuffix(".gz")).stem if path else PASTED, tuple(table.attributes)),
        table.target,
        path,
        f"Read as {grid.described}, with {header} and a decimal {MARK_NAMES[plan.decimal]}.",
        (*grid.notices, *layout.notices, *plan.notices, *table.notices),
        replace(options, header_row=layout.header_row, decimal=plan.decimal, habits=habits),
        table.written if precedent else None,
        table.target_declared,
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
        plan = Plan(head, (), layout, replace(options, decimal=options.decimal or "."))
        found = _collect(grid, layout, plan, len(head.numbers), lambda _: [head])
        kinds = {a.name: a.kind for a in _Table(found, lambda: None, None).attributes}
        options = replace(options, decimal=Plan(head, (), layout, options).decimal)
    except UserError as error:
        return Preview(rows, grid.sheets, options, kinds, str(error))
    return Preview(rows, grid.sheets, options, kinds)


def _head_rows(grid: Grid, layout: Layout) -> Rows:
    body = grid.head[layout.skip :]
    return Rows(as_cells(body, len(layout.names)), np.arange(len(body)) + layout.skip + 1)


def _collect(
    grid: Grid, layout: Layout, plan: Plan, capacity: int, batches: Callable[[dict[int, str]], Iterable[Rows]]
) -> Collector:
    marks = plan.marks
    while True:
        found = Collector(grid, layout, marks, plan.whole, capacity)
        found.collect(batches(marks))
        if not (worded := found.not_numbers()):
            return found
        # Their spelling is lost in the floats, so read again. The other columns will fare as they did.
        marks = {column: mark for column, mark in marks.items() if column not in worded}
        del found


class _Table:
    """The collected columns as attributes, with blank ones dropped, identifiers set aside, and a class."""

    def __init__(self, found: Collector, report: Callable[[], None], precedent: Precedent | None) -> None:
        options, names = found.grid.options, found.layout.names
        words = stoppable(lambda: Vocabulary(found.spellings(), found.missing_words, options, report), report)
        if precedent:
            words.follow(precedent, {names[column]: codes for column, codes in found.codes.items()})

        def attribute(column: int) -> Attribute:
            report()
            if column in found.codes:
                return words.attribute(names[column], found.codes[column])
            return Attribute(names[column], Kind.NUMERIC, found.numbers[column])

        self.attributes: list[Attribute] = []
        self.written = Written(found.grid, found.layout, [], found.row_numbers)
        columns = list(map(attribute, range(len(names))))
        shown = (c for c in sorted(found.strays) if not precedent or names[c] in precedent.columns)
        strays = [found.strays[column].notice(names[column]) for column in shown]
        self.orders, self.notices = words.orders, [*found.notices, *_few(strays), *_few(words.notices)]
        target = self._keep(columns, found.layout, options)
        self.target, self.target_declared = len(self.attributes) - 1, target is not None
        if not options.lenient:  # Otherwise the training data gives the columns their roles.
            self._give_roles(target, options.kinds, len(names))

    def _keep(self, columns: list[Attribute], layout: Layout, options: ReadOptions) -> int | None:
        """Returns the class that was asked for, which is never set aside."""
        identifiers, renamed, leading = set(), [], True
        for column, (attribute, written) in enumerate(zip(columns, layout.written_names, strict=True)):
            guessed = attribute.name not in options.kinds
            if not written and len(columns) > 1 and guessed and attribute.missing.all():
                continue
            if written and written != attribute.name:
                renamed.append(attribute.name)
            if (guessed and attribute.kind is Kind.NUMERIC) and (
                roles.is_running_number(attribute, len(self.attributes), len(columns))
                or (layout.header_row and roles.is_identifier(written, attribute.values, leading))
            ):
                identifiers.add(len(self.attributes))
            leading = leading and not written
            self.attributes.append(attribute)
            self.written.columns.append(column)
        if not self.attributes:
            raise UserError("It holds no values.")
        if renamed:
            self.notices.append(Notice(f"Names that came twice were numbered: {quoted_list(renamed)}."))
        target = None if options.target is None else find_column(self.attributes, options.target)
        for index in identifiers - {target}:
            self.attributes[index] = roles.as_labels(self.attributes[index], Kind.TEXT)
        return target

    def _give_roles(self, target: int | None, given: Collection[str], width: int) -> None:
        self.target = guess_class(self.attributes) if target is None else target
        chosen = self.attributes[self.target]
        if chosen.as_words and chosen.name not in given and not mostly_single(label_rows(chosen)):
            self.attributes[self.target] = replace(chosen, kind=Kind.NOMINAL)  # Classes with long names.
        texts = (a.name for a in self.attributes if a.kind is Kind.TEXT and not a.as_words)
        if aside := quoted_list(name for name in texts if name not in given):
            fact = f"Set aside as free text or identifiers: {aside}."
            self.notices.append(Notice(fact, "You can set another type.", "--type"))
        if width == 1:
            advice = "If there are more, set the separator."
            self.notices.append(Notice("Only one column was found.", advice, "--separator"))
        if chosen.name not in given and is_coded(chosen):
            self.attributes[self.target] = roles.as_labels(chosen, Kind.NOMINAL)
            fact = f"The numbers in {quoted(chosen.name)} are taken as the names of classes."
            self.notices.append(Notice(fact))


def _few(notices: list[Notice], most: int = 8) -> list[Notice]:
    rest = Notice(f"There are {len(notices) - most:,} more notices of this sort.")
    return notices if len(notices) < most + 2 else [*notices[:most], rest]
