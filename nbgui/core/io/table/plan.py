"""What the first rows say about each column: whether it holds numbers, and with which decimal mark."""

from collections.abc import Iterable, Mapping

import numpy as np
import polars as pl

from nbgui.core.arrays import Bools
from nbgui.core.data.dataset import Kind
from nbgui.core.errors import UserError
from nbgui.core.formatting import listed, quoted
from nbgui.core.io.source import AmbiguousTable, ReadOptions, quoted_list
from nbgui.core.io.table.grid import Rows
from nbgui.core.io.table.layout import Layout
from nbgui.core.io.table.measures import are_measures, undress
from nbgui.core.io.table.missing import BLANKS, is_missing_word
from nbgui.core.io.table.numbers import are_choices, is_padded, is_too_long, parse_numbers
from nbgui.core.io.table.precedent import Precedent, departures
from nbgui.core.notice import Notice

MARK_NAMES = {".": "point", ",": "comma"}
# By column, the first cell that is a different number with each mark: its row and text.
_Doubts = dict[int, tuple[int, str]]


class _Survey:
    """What a run of rows shows, by column."""

    def __init__(self, rows: Rows, typed: bool) -> None:
        width, height = rows.cells.width, rows.cells.height
        written = rows.cells.stacked(range(width)).fill_null("")
        cells = written.str.strip_chars()

        def by_column(flags: pl.Series) -> Bools:
            return flags.fill_null(False).to_numpy().reshape(width, height)

        filled = by_column(~(cells.is_in(BLANKS) | is_missing_word(cells)))
        # Most cells are plain numbers or have no digit, and need no closer look.
        odd = cells.cast(pl.Float64, strict=False).is_null().arg_true()
        odd = odd.filter(cells.gather(odd).str.contains(r"\d"))
        odd_cells, odd_columns = cells.gather(odd), odd.to_numpy() // max(1, height)
        is_measure = are_measures(odd_cells)
        # The columns with a unit, a bound or a clock time somewhere.
        self.measures = set(odd_columns[is_measure].tolist())
        found = undress(odd_cells, typed)
        bare = (written if typed else cells).clone().scatter(odd.gather(found["place"]), found["bare"])
        point, comma = parse_numbers(bare, "."), parse_numbers(bare, ",", typed)
        with_point, with_comma = by_column(point.is_not_null()), by_column(comma.is_not_null())
        numbers = with_point | with_comma
        numbers.flat[odd.to_numpy()[is_measure]] = True
        self.plausible = 2 * numbers.sum(axis=1) >= filled.sum(axis=1)
        # The cells that only a comma makes numbers, less those that only a point does.
        self.lead = with_comma.sum(axis=1) - with_point.sum(axis=1)
        self._points = (with_point & ~with_comma).sum(axis=1)
        self.whole = by_column(cells.str.contains(r"[.,][0-9]")).sum(axis=1) == 0
        # One number throughout, and no less than 1, as the number of a choice is.
        values = point.to_numpy().reshape(width, height)
        self.may_be_ticks = np.fmin.reduce(values, 1, initial=np.inf) == np.fmax.reduce(values, 1, initial=1)
        # What a float would spoil: leading zeros, too many digits, or a list of choices.
        self.codes = self.whole & by_column(is_too_long(cells, point)).any(axis=1)
        padded: Bools = by_column(is_padded(cells)).sum(axis=1) > 0
        padded &= ~by_column(point < 0).any(axis=1)
        listing, decimals = (
            set(odd_columns[odd_cells.str.contains(pattern).to_numpy()].tolist())
            for pattern in (r"^\d\d?[,;| ] ?\d", r"^0|,0|\d{3}")
        )
        for column in listing - decimals | set(np.flatnonzero(padded).tolist()):
            own = set(cells.slice(column * height, height).filter(filled[column]))
            # With a point, only if the zeros make all equally long. One 07 among measurements is a slip.
            widths = {len(cell.partition(".")[0]) for cell in own if cell[0].isdigit()}
            self.codes[column] |= (
                (self.whole[column] or len(widths) == 1) if padded[column] else are_choices(own)
            )
        self.percentages = (by_column(cells.str.ends_with("%")) & (with_point | with_comma)).sum(axis=1)
        self.doubts: _Doubts = {}
        doubtful = by_column(point != comma)
        for column in np.flatnonzero(doubtful.any(axis=1)).tolist():
            row = int(doubtful[column].argmax())
            self.doubts[column] = (int(rows.numbers[row]), bare[column * height + row].strip())

    def proven_mark(self, numeric: list[int]) -> str | None:
        return "," if self.lead[numeric].sum() > 0 else "." if self._points[numeric].any() else None


class Plan:
    def __init__(
        self,
        head: Rows,
        rest: Iterable[Rows],
        layout: Layout,
        options: ReadOptions,
        typed: bool,
        precedent: Precedent | None = None,
    ) -> None:
        """`rest` is looked at only if the head leaves the decimal mark open."""
        if options.decimal not in (None, ".", ","):
            raise UserError("The decimal mark must be a point or a comma.")
        names = self._names = layout.names
        self._separator, self._typed = options.separator, typed
        self._last_row = options.last_row or np.inf
        self.notices: list[Notice] = []
        proofs = survey = _Survey(head, self._typed)
        kinds = [options.kinds.get(name, layout.declared.kinds.get(c)) for c, name in enumerate(names)]
        guessed = survey.plausible & ~survey.codes
        numeric = [c for c, kind in enumerate(kinds) if kind is Kind.NUMERIC or (kind is None and guessed[c])]
        # Those that were not given as numeric, and have only whole numbers so far.
        self.whole = {column for column in numeric if kinds[column] is None and survey.whole[column]}
        # Spelling may yet show these to be codes, or tell a tick box's blank from a question mark.
        self.as_text = self.whole | set(np.flatnonzero(survey.may_be_ticks).tolist())
        self.measures = survey.measures.intersection(numeric)
        self._doubts = survey.doubts
        # Between commas a comma is rare as the mark, unless the training data has it.
        may_change = options.separator != "," or (precedent and "," in precedent.marks.values())
        if numeric and may_change and not (options.decimal or survey.proven_mark(numeric)):
            proofs = self._first_proofs(rest, numeric) or survey
        self._doubts = {column: self._doubts[column] for column in numeric if column in self._doubts}
        lead = proofs.lead.tolist()
        proven = {column: "," if lead[column] > 0 else "." for column in numeric if lead[column]}
        own = options.decimal or proofs.proven_mark(numeric)
        # The columns to read as numbers, each with its decimal mark.
        self.marks = {column: proven.get(column, own or ".") for column in numeric}
        if precedent and not options.decimal:
            self._follow(precedent, own, proven)
            own = own or next(iter(self.marks.values()), ".")
        else:
            self._point_by_default({} if own else self._doubts)
            other = "." if own == "," else ","
            if odd := quoted_list(names[column] for column in numeric if self.marks[column] == other):
                self._say(f"Unlike the rest, {odd} can only be read with a decimal {MARK_NAMES[other]}.")
        if shares := quoted_list(names[column] for column in numeric if survey.percentages[column]):
            self._say(f"Percentages in {shares} are read as fractions: 50% is 0.5.")
        # The file's own mark, and whether that was given or shown by a cell and is not just the default.
        self.decimal, self.is_settled = own or ".", bool(own or self._doubts)

    def _say(self, fact: str) -> None:
        self.notices.append(Notice(fact))

    def _first_proofs(self, rest: Iterable[Rows], numeric: list[int]) -> _Survey | None:
        """The first rows that prove a mark, if any do. The doubts on the way are noted."""
        for batch in rest:
            if not len((rows := batch.keep(batch.numbers <= self._last_row)).numbers):
                break
            if rows.cells.stacked(numeric).str.contains("[.,]").any():
                survey = _Survey(rows, self._typed)
                self._doubts = survey.doubts | self._doubts
                if survey.proven_mark(numeric):
                    return survey
        return None

    def _point_by_default(self, doubts: _Doubts) -> None:
        """Where nothing shows the mark, only a comma-separated file may have cells that depend on it."""
        for column, (row, text) in doubts.items():
            where = f"{quoted(text)} in row {row:,}, column {quoted(self._names[column])},"
            if self._separator != ",":
                raise AmbiguousTable(
                    f"The number {where} may have decimals or thousands, and nothing else in the table shows "
                    "which. Set the decimal mark to point or comma.",
                    "--decimal",
                )
            if "," in text:
                fact = f"The comma in {where} is read as separating thousands."
                advice = "If not, set the decimal mark."
                self.notices.append(Notice(fact, advice, "--decimal", quotes_cell=True))
                return

    def _follow(self, precedent: Precedent, own: str | None, proven: Mapping[int, str]) -> None:
        """A column has the mark that it proves, or else the one that it had in training.

        A file that proves another mark, has another separator, or would have outlandish numbers was written
        elsewhere. There the size of the training values decides, and then the file's `own` mark.
        """
        names, separator = self._names, self._separator
        departed = departures({names[column]: mark for column, mark in proven.items()}, precedent.marks)
        is_foreign = departed or (precedent.separator not in (None, separator) and len(names) > 1)
        sized, left_open = [], {}
        for column in self.marks:
            name, habit = names[column], precedent.marks.get(names[column])
            self.marks[column] = proven.get(column) or (None if is_foreign else habit) or own or habit or "."
            if column in proven or column not in self._doubts or name not in precedent.columns:
                continue
            text = self._doubts[column][1]
            readings = {mark: parse_numbers(pl.Series([text]), mark).item() for mark in ".,"}
            fits = habit and (habit in text or not precedent.is_outlandish(name, readings[habit]))
            if (fits and not is_foreign) or (separator == "," and "," not in text and habit != ","):
                continue
            if usual := [mark for mark, number in readings.items() if precedent.is_usual(name, number)]:
                self.marks[column] = usual[0]
                if usual[0] != (habit or own):
                    sized.append(f"{quoted(name)} with a decimal {MARK_NAMES[usual[0]]}")
            elif own is None and habit not in (separator, *text):
                # The training data's mark would make thousands of it, which nothing here bears out.
                left_open[column] = self._doubts[column]
        self._point_by_default(left_open)
        if which := quoted_list(departed):
            self._say(f"{which} can only be read with another decimal mark than the training data has.")
        if sized:
            self._say(f"It reads {listed(sized)}, which gives numbers of the size of the training data’s.")
