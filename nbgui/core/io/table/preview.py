"""The top and the end of a table, and how given options would read them."""

from dataclasses import replace

from nbgui.core.data.dataset import Kind
from nbgui.core.errors import UserError
from nbgui.core.io.source import Preview
from nbgui.core.io.table.edges import BOTTOM_ROWS
from nbgui.core.io.table.grid import Grid, Rows
from nbgui.core.io.table.layout import Layout, find_layout
from nbgui.core.io.table.plan import Plan
from nbgui.core.io.table.reader import Table, head_rows, with_full_names
from nbgui.core.work import Progress

_TOP_ROWS = 100
_MOST_SHOWN = 30_000
# A table with more cells is not read to its end.
_MOST_CELLS = 5_000_000


def preview_table(grid: Grid, progress: Progress) -> Preview:
    shown = dict(enumerate(map(tuple, grid.head[:_TOP_ROWS]), 1))
    found = Preview((), grid.sheets, grid.options, {})
    try:
        layout = find_layout(grid, grid.options)
        grid.options = options = with_full_names(grid.options, layout)
        found = replace(
            found,
            options=replace(options, header_row=layout.header_row),
            kinds=dict.fromkeys(layout.names, Kind.NUMERIC),
            first_row=layout.skip + 1,
        )
        head, tail = head_rows(grid, layout), _tail(grid, layout, progress)
        shown |= {number: row for number, row in _last_rows(tail, len(layout.names)) if number not in shown}
        # With any mark, the kinds are the same, and they are worth showing while the mark is in doubt.
        plan = Plan(head, (), layout, replace(options, decimal=options.decimal or "."), grid.typed)
        if not tail:  # Its last rows are not the table's.
            grid.options = replace(options, last_row=options.last_row or int(head.numbers.max(initial=1)))
        batches = [head.keep(head.numbers < tail[0].numbers[0]), *tail] if tail else [head]
        table = Table(grid, layout, plan, sum(len(rows.numbers) for rows in batches), lambda _: batches)
        last_row = options.last_row or (table.last_row if tail else None)
        found = replace(found, kinds={a.name: a.kind for a in table.attributes}, last_row=last_row)
        decimal = Plan(head, (), layout, options, grid.typed).decimal
        found = replace(found, options=replace(found.options, decimal=decimal))
    except UserError as error:
        found = replace(found, problem=str(error))
    return replace(found, rows=tuple(shown.values()), numbers=tuple(shown))


def _last_rows(tail: list[Rows], width: int) -> list[tuple[int, tuple[str, ...]]]:
    """With their numbers. A wide table shows fewer."""
    pairs = [
        (number, tuple(rows.misfits[number][1] if number in rows.misfits else row))
        for rows in tail
        for number, row in zip(rows.numbers.tolist(), rows.cells.rows(width), strict=True)
    ]
    return pairs[-max(3, _MOST_SHOWN // width) :]


def _tail(grid: Grid, layout: Layout, progress: Progress) -> list[Rows]:
    """The last rows of the file, or none if it is very large."""
    width, tail = len(layout.names), list[Rows]()
    for rows in grid.rows(layout.skip, width, (), progress):
        last = rows.numbers[-1]
        if last * width > _MOST_CELLS:
            return []
        tail = [some.keep(some.numbers > last - 2 * BOTTOM_ROWS) for some in (*tail, rows)]
        tail = [some for some in tail if len(some.numbers)]
    return tail
