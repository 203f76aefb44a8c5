"""From the collected cells to a column of each type."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace

import numpy as np
import polars as pl

from nbgui.core.arrays import Ints
from nbgui.core.data.dataset import Attribute, Kind
from nbgui.core.data.labels import NOT_TICKED
from nbgui.core.formatting import counted, quoted
from nbgui.core.io.cells import compact
from nbgui.core.io.source import quoted_list
from nbgui.core.io.table.collect import EXAMPLES, Collector, Strays
from nbgui.core.io.table.labels import Vocabulary, unreadable
from nbgui.core.io.table.measures import Measures, Reading
from nbgui.core.io.table.missing import BLANKS, is_missing_word
from nbgui.core.io.table.precedent import Precedent
from nbgui.core.io.threads import stoppable
from nbgui.core.notice import Notice

_HIGHEST_CHOICE = 99


class Columns:
    def __init__(
        self,
        found: Collector,
        measured: Mapping[int, str],
        precedent: Precedent | None,
        report: Callable[[], None],
    ) -> None:
        """`measured` has the decimal marks of the columns that came as text and may yet be numbers."""
        self._found, self._names, self._options = found, found.layout.names, found.grid.options
        self._precedent, self._report = precedent, report
        self._strays, self._missing_words = dict(found.strays), set(found.missing_words)
        self._bounds: dict[int, Notice] = {}
        self._measures: dict[int, Attribute] = {}
        # By name, for test files and files to predict.
        self.units: dict[str, str] = {}
        spellings = found.spellings()
        for mark in set(measured.values()):
            self._measure(spellings, [column for column in measured if measured[column] == mark], mark)
        codes = {column: own for column, own in found.codes.items() if column not in self._measures}
        if self._measures:  # Their many texts would only slow the search for labels.
            spellings, new_codes = _only_used(spellings, [*codes.values(), np.zeros(1, int)])
            codes = {column: new_codes.take(own) for column, own in codes.items()}
        words = stoppable(lambda: Vocabulary(spellings, self._missing_words, self._options, report), report)
        if precedent:
            words.follow(precedent, {self._names[column]: own for column, own in codes.items()})
        self.attributes = [
            self._attribute(column, words, codes.get(column)) for column in range(len(self._names))
        ]
        self.orders = words.orders
        self.notices = self._notices(words)

    def is_measure(self, column: int) -> bool:
        return column in self._measures

    def _attribute(self, column: int, words: Vocabulary, codes: Ints | None) -> Attribute:
        self._report()
        name, found, declared = self._names[column], self._found, self._found.layout.declared
        if codes is not None:
            return words.attribute(name, codes, declared.kinds.get(column))
        attribute = self._measures.get(column) or Attribute(name, Kind.NUMERIC, found.numbers[column])
        if name not in self._options.kinds:
            if column in found.numbers and column not in found.with_worded_gaps:
                attribute = _as_tick_box(attribute)
        elif column in self._strays and not self._options.lenient and attribute.missing.all():
            raise unreadable(name, "numbers", self._strays[column].examples[0][1])
        if column in declared.units and not attribute.unit and not attribute.clock:
            return replace(attribute, unit=declared.units[column])
        return attribute

    def _measure(self, spellings: pl.Series, columns: list[int], mark: str) -> None:
        written, new_codes = _only_used(spellings, [self._found.codes[column] for column in columns])
        measures = Measures(written, mark, self._found.grid.typed, self._report)
        texts = written.str.strip_chars()
        is_blank, is_word = texts.is_in(BLANKS).to_numpy(), is_missing_word(texts).to_numpy()
        for column in columns:
            self._report()
            name = self._names[column]
            used, places = compact(new_codes.take(self._found.codes[column]), len(texts))
            unit = self._precedent.units.get(name, "") if self._precedent else ""
            reading = measures.read(used, np.bincount(places, minlength=len(used)), unit)
            attribute = reading.attribute(name, places)
            is_stray = np.isnan(reading.values) & ~is_blank[used] & ~is_word[used]
            strays = self._strays_among(texts, used[places], np.flatnonzero(is_stray[places]))
            is_doubtful = not reading.is_plain or (strays and strays.outweigh(name, attribute.values))
            if is_doubtful and name not in self._options.kinds:
                continue
            self._measures[column] = attribute
            if reading.unit:
                self.units[name] = reading.unit
            if strays:
                self._strays[column] = strays
            if reading.bounded.any():
                self._bounds[column] = _bounds_notice(name, texts.gather(used), reading, places)
            self._missing_words.update(map(texts.item, used[is_word[used]].tolist()))

    def _strays_among(self, texts: pl.Series, codes: Ints, rows: Ints) -> Strays | None:
        if not len(rows):
            return None
        examples = [(int(self._found.row_numbers[row]), texts[int(codes[row])]) for row in rows[:EXAMPLES]]
        return Strays(len(rows), texts.gather(np.unique(codes[rows])).n_unique(), examples)

    def _notices(self, words: Vocabulary) -> list[Notice]:
        names, precedent = self._names, self._precedent
        # What the training data lacks is only copied, so how it is read is nobody's concern.
        shown = [c for c, name in enumerate(names) if not precedent or name in precedent.columns]
        strays = [self._strays[column].notice(names[column]) for column in shown if column in self._strays]
        bounds = [self._bounds[column] for column in shown if column in self._bounds]
        notices = [*_few(strays), *_few(bounds), *_few(words.notices)]
        numbered = {names[c] for c in self._found.numbers if self.attributes[c].kind is Kind.NOMINAL}
        boxes = (name for name in names if name in numbered or name in words.tick_boxes)
        if not precedent and (which := quoted_list(boxes)):
            notices.append(Notice(f"In {which}, a blank is read as {quoted(NOT_TICKED)}."))
        return notices


def _only_used(spellings: pl.Series, columns: Collection[Ints]) -> tuple[pl.Series, Ints]:
    """The spellings that these codes point to, and the new code for each old one."""
    occurs = np.zeros(len(spellings), bool)
    for codes in columns:
        occurs[codes] = True
    return spellings.filter(occurs), np.cumsum(occurs) - 1


def _as_tick_box(attribute: Attribute) -> Attribute:
    """A survey's numeric export writes the number of a choice, or nothing."""
    values = attribute.values
    if len(values) < 3 or values[0] < values[1] or values[0] > values[1]:  # Spares most columns a full look.
        return attribute
    ticks = values[~np.isnan(values)]
    if (
        not 1 < len(ticks) < len(values)
        or (ticks != ticks[0]).any()
        or ticks[0] not in range(1, _HIGHEST_CHOICE)
    ):
        return attribute
    return Attribute(
        attribute.name, Kind.NOMINAL, np.isnan(values).astype(np.int32), (f"{ticks[0]:g}", NOT_TICKED)
    )


def _bounds_notice(name: str, texts: pl.Series, reading: Reading, places: Ints) -> Notice:
    which = quoted_list(texts.filter(reading.bounded).unique(maintain_order=True).head(100), 3)
    rows = counted(int(reading.bounded[places].sum()), "row")
    return Notice(f"In {quoted(name)}, a bound is read as a value in {rows}: {which}.", quotes_cell=True)


def _few(notices: list[Notice], most: int = 8) -> list[Notice]:
    rest = Notice(f"There are {len(notices) - most:,} more notices of this sort.")
    return notices if len(notices) < most + 2 else [*notices[:most], rest]
