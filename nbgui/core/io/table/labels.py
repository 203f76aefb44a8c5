"""Columns that are not numbers: categories, dates, and free text or identifiers."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace

import numpy as np
import polars as pl

from nbgui.core.arrays import Bools, Floats, Ints
from nbgui.core.data.dataset import MISSING_CODE, Attribute, Kind
from nbgui.core.data.labels import NOT_TICKED, mostly_single
from nbgui.core.errors import UserError
from nbgui.core.formatting import counted, quoted
from nbgui.core.io.cells import as_list, compact, factorize
from nbgui.core.io.formulas import GUARDED
from nbgui.core.io.prose import FEWEST_MESSAGES, Style, is_prose
from nbgui.core.io.source import AmbiguousTable, ReadOptions, quoted_list
from nbgui.core.io.table.dates import DATE_SHAPE, parse_dates, zones_of
from nbgui.core.io.table.missing import BLANKS, ERROR, belongs_among, is_missing_word, says_not_available
from nbgui.core.io.table.numbers import is_too_long
from nbgui.core.io.table.precedent import Precedent, departures
from nbgui.core.io.table.roles import IDENTIFIER_NAME
from nbgui.core.io.target import class_name_rank
from nbgui.core.notice import Notice

_YEAR_LAST = r"^\d\d?[-/.]\d"


class Vocabulary:
    """Every text in the table, looked at once for all its columns."""

    def __init__(
        self, spellings: pl.Series, missing_words: set[str], options: ReadOptions, report: Callable[[], None]
    ) -> None:
        self._options, self._report = options, report
        # Characters that cannot be seen would split one label into two that look the same.
        tidy = spellings.str.replace_many(["\xa0", "\u200b", "\ufeff"], [" ", "", ""])
        tidy = tidy.str.strip_chars().str.normalize("NFC")
        if options.sheet is None:
            tidy = tidy.str.replace(GUARDED, "$1")
        self._texts, self._places = factorize(tidy)
        texts, small = self._texts, self._texts.str.to_lowercase()
        self._blank = texts.is_in(BLANKS).to_numpy()
        self._missing_word = is_missing_word(texts).to_numpy()
        self._empty, self._error = (texts == "").to_numpy(), texts.str.contains(ERROR).to_numpy()
        self._used_as_missing = texts.is_in(list(missing_words)).to_numpy()
        self._date_like = texts.str.contains(DATE_SHAPE).to_numpy()
        self._has_five_words = (texts.str.count_matches(" ", literal=True) >= 4).to_numpy()
        self._is_long = (texts.str.len_bytes() >= 20).to_numpy()
        values = texts.cast(pl.Float64, strict=False)
        self._value, self._too_long = values.to_numpy(), is_too_long(texts, values).to_numpy()
        self._caseless = small.hash().to_numpy()
        self.notices: list[Notice] = []
        self.tick_boxes: set[str] = set()
        # Whether the day is first, in the columns of dates where that matters.
        self.orders: dict[str, bool] = {}
        # For a test or new file, the columns that must not stay in doubt.
        self._needed: Collection[str] | None = None
        self._is_quiet = False

    def follow(self, precedent: Precedent, columns: Mapping[str, Ints]) -> None:
        """Dates have the order that they prove, or else the one that they had in training.

        If any column proves another order than it had there, the file's own order holds for the rest.
        """
        self._needed = precedent.used
        if self._options.day_first is not None or not self._date_like.any():
            return
        parts = self._texts.str.extract_groups(r"^([0-9][0-9]?)[-/.]([0-9][0-9]?)[-/.]").struct.unnest()
        first, second = (part.cast(pl.Int8).fill_null(0).to_numpy() > 12 for part in parts)
        votes = (first.astype(np.int8) - second) * self._date_like
        leads = {
            name: int(votes.take(self._places.take(codes)).sum())
            for name, codes in columns.items()
            if self._options.kinds.get(name) in (None, Kind.DATE)
        }
        proven = {name: lead > 0 for name, lead in leads.items() if lead}
        own = set(proven.values())
        habits = precedent.orders
        if departed := departures(proven, habits):
            which, habits = quoted_list(departed), {}
            fact = f"{which} can only be read with day and month in another order than the training data has."
            self.notices.append(Notice(fact))
        unproven = (name for name in habits if name in self._needed and name not in proven)
        if which := quoted_list(name for name in unproven if self._has_either_order(columns[name])):
            fact = f"Day and month in {which} are taken to be in the training data’s order."
            self.notices.append(Notice(fact))
        self.orders = {**(dict.fromkeys(columns, own.pop()) if len(own) == 1 else {}), **habits, **proven}

    def _has_either_order(self, codes: Ints) -> bool:
        return bool(self._texts.gather(np.unique(self._places.take(codes))).str.contains(_YEAR_LAST).any())

    def attribute(self, name: str, codes: Ints, declared: Kind | None = None) -> Attribute:
        used, places = compact(self._places.take(codes), len(self._texts))
        counts = np.bincount(places, minlength=len(used))
        kind, known = self._options.kinds.get(name, declared), self._options.labels.get(name)
        # What the training data lacks is only copied, so how it is read is nobody's concern.
        self._is_quiet = self._options.lenient and kind is None
        if kind in (None, Kind.DATE) and (dates := self._dates(name, used, counts, kind)) is not None:
            if dates.size:
                zones = zones_of(self._texts.gather(used), places)
                return Attribute(name, Kind.DATE, dates.take(places), zones=zones)
            kind = Kind.TEXT
        kept = np.flatnonzero(~(self._blank[used] | self._words_taken_as_missing(name, used, counts)))
        if kind is not Kind.TEXT and self._is_tick_box(used, counts, kept, known):
            return self._ticked(name, used, kept, places, known)
        if not np.isnan(self._value[used[kept]]).any():
            kept = kept[self._value[used[kept]].argsort(kind="stable")]
        if kind is None and self._is_free_text(name, used[kept], counts[kept], len(codes)):
            kind = Kind.TEXT
        kind = kind or Kind.NOMINAL
        if kind is Kind.NOMINAL and known is None:  # Otherwise the training data has settled the labels.
            self._point_out(name, used[kept])
        new_codes = np.full(len(used), MISSING_CODE, np.int32)
        new_codes[kept] = np.arange(len(kept))
        attribute = Attribute(name, kind, new_codes.take(places), self._labels(used[kept]))
        if kind is Kind.TEXT and not self._options.lenient:
            attribute = replace(attribute, as_words=is_prose(name, attribute.labels))
        return attribute if known is None else _spelled_like(attribute, known)

    def _labels(self, places: Ints) -> tuple[str, ...]:
        """Picking a few costs less than one call to gather them, which counts in a wide table."""
        few = len(places) < 50
        return tuple(map(self._texts.item, places.tolist()) if few else as_list(self._texts.gather(places)))

    def _is_tick_box(self, used: Ints, counts: Ints, kept: Ints, known: tuple[str, ...] | None) -> bool:
        if known is not None:
            return NOT_TICKED in known
        if not 0 < len(kept) == len(used) - 1 < 4 or not self._empty[used[0]]:
            return False
        return len(set(self._caseless[used[kept]])) == 1 and counts[kept].sum() > 1

    def _ticked(
        self, name: str, used: Ints, kept: Ints, places: Ints, known: tuple[str, ...] | None
    ) -> Attribute:
        self.tick_boxes.add(name)
        cells: list[str | None] = [NOT_TICKED if empty else None for empty in self._empty[used]]
        for place, label in zip(kept, self._labels(used[kept]), strict=True):
            cells[place] = label
        labels = dict.fromkeys([*self._labels(used[kept]), NOT_TICKED])
        attribute = Attribute.nominal(name, cells, labels).take(places)
        return attribute if known is None else _spelled_like(attribute, tuple(set(known) - {NOT_TICKED}))

    def _words_taken_as_missing(self, name: str, used: Ints, counts: Ints) -> Bools:
        is_word = self._missing_word[used]
        missing = np.zeros(len(used), bool)
        if not is_word.any():
            return missing
        others = used[~is_word & ~self._blank[used]]
        words, known = self._labels(used[is_word]), self._options.labels.get(name)
        if known is not None:
            caseless = {label.casefold() for label in known}
            missing[is_word] = [word.casefold() not in caseless for word in words]
        elif len(others) and not np.isnan(self._value[others]).any():
            missing = is_word
        elif name not in self._options.kinds:
            labels = self._labels(others[:300])
            missing[is_word] = [not belongs_among(word, labels) for word in words]
            missing &= self._used_as_missing[used]
        if known is None:
            missing |= self._error[used]
        if missing.any():
            why = "" if known is None else ", as the training data has no such label"
            which, rows = quoted_list(self._labels(used[missing])), counted(int(counts[missing].sum()), "row")
            self._quote(f"In {quoted(name)}, {which} is taken as missing in {rows}{why}.")
        return missing

    def _is_free_text(self, name: str, labels: Ints, counts: Ints, rows: int) -> bool:
        distinct, filled = len(labels), int(counts.sum())
        if class_name_rank(name):
            return False
        if self._too_long[labels].any() and not np.isnan(self._value[labels]).any():
            return True
        if distinct < 3:
            return False
        if distinct == filled and IDENTIFIER_NAME.fullmatch(name):
            return True
        if 2 * filled < rows and mostly_single(counts):
            return True
        prose = 2 * self._has_five_words[labels].sum() > distinct
        if (distinct >= 0.9 * filled and (filled >= 10 or prose)) or distinct > max(50, filled / 2):
            return True
        if distinct < FEWEST_MESSAGES or not self._is_long[labels].any():
            return False
        return Style.of(self._labels(labels)).are_sentences(name, distinct)

    def _dates(self, name: str, used: Ints, counts: Ints, kind: Kind | None) -> Floats | None:
        """Each text as a date. None if the column is not dates, and empty if their order is in doubt."""
        if not kind and not self._date_like[used].any():
            return None
        filled = ~(self._blank[used] | self._missing_word[used])
        enough = 0 if kind else max(1, 0.8 * counts[filled].sum())
        if counts[self._date_like[used]].sum() < enough:
            return None
        texts, order = self._texts.gather(used), self.orders.get(name, self._options.day_first)
        in_question = order is None and texts.str.contains(_YEAR_LAST).any()
        orders = (True, False) if in_question else (order,)
        readings = [parse_dates(texts, first, self._report) for first in orders]
        readable = [counts[~np.isnan(reading)].sum() for reading in readings]
        dates = readings[int(np.argmax(readable))]
        if max(readable) < enough:
            return None
        if kind and not self._options.lenient and filled.any() and not max(readable):
            raise unreadable(name, "dates", texts.filter(filled)[0])
        differs = np.flatnonzero(np.abs(readings[0] - readings[-1]) > 0)
        if len(differs) and readable[0] == readable[-1]:
            doubt = f"In {quoted(name)}, {quoted(texts[int(differs[0])])} may have the day or the month first"
            if self._needed is not None and name in self._needed:
                fact = f"{doubt}, and neither this file nor the training data shows which."
                raise AmbiguousTable(f"{fact} Set the order of dates.", "--dates")
            if kind and not self._options.lenient:
                raise AmbiguousTable(f"{doubt}. Set the order of dates.", "--dates")
            self._quote(f"{doubt}, so the column is kept as text.", "Set the order of dates.", "--dates")
            return np.empty(0)
        if in_question and readable[0] != readable[-1]:
            self.orders[name] = bool(readable[0] > readable[-1])
        if unread := quoted_list(texts.filter(filled & np.isnan(dates)).head(100)):
            self._quote(f"In {quoted(name)}, what is not a date is taken as missing: {unread}.")
        return dates

    def _quote(self, fact: str, advice: str = "", option: str = "") -> None:
        if not self._is_quiet:
            self.notices.append(Notice(fact, advice, option, quotes_cell=True))

    def _point_out(self, name: str, labels: Ints) -> None:
        suspects = labels[self._missing_word[labels]]
        if len(suspects) and (words := quoted_list(filter(says_not_available, self._labels(suspects)))):
            advice = "If it stands for no value, treat it as missing."
            self._quote(f"In {quoted(name)}, {words} is kept as a label.", advice)
        caseless = np.sort(self._caseless[labels])
        if len(twins := caseless[1:][caseless[1:] == caseless[:-1]]):
            alike = quoted_list(self._labels(labels[self._caseless[labels] == twins[0]]))
            advice = "They are kept apart until you merge them."
            self._quote(f"In {quoted(name)}, labels such as {alike} differ only in case.", advice)


def unreadable(name: str, things: str, example: str) -> UserError:
    fact = f"None of the cells in {quoted(name)}, such as {quoted(example)}, can be read as {things}."
    return UserError(f"{fact} Choose another type for it.", "--type")


def _spelled_like(attribute: Attribute, known: tuple[str, ...]) -> Attribute:
    """Spell a label such as 1.0 as the training data does, if that has the same number under another name."""
    values = pl.Series(known, dtype=pl.String).cast(pl.Float64, strict=False)
    if values.null_count() or values.n_unique() < len(known):
        return attribute
    by_value = dict(zip(values, known, strict=True))
    own = pl.Series(attribute.labels, dtype=pl.String).cast(pl.Float64, strict=False)
    spelled = [by_value.get(value, label) for value, label in zip(own, attribute.labels, strict=True)]
    code_of = {label: code for code, label in enumerate(dict.fromkeys(spelled))}
    new_codes = np.array([*map(code_of.get, spelled), MISSING_CODE], np.int32)
    return Attribute(attribute.name, attribute.kind, new_codes[attribute.values], tuple(code_of))
