"""The words that stand for a missing value."""

import re
from collections.abc import Sequence

import polars as pl

BLANKS = ["", "?"]
# What a spreadsheet or SPSS writes in place of a value. It is never a label.
ERROR = r"^(?:#[A-ZА-Я/0_]{3,}[!?]|#N/A|#NV|Err:5\d\d)$"
_NOT_AVAILABLE = ["na", "n/a", "nan", "null", "<na>", "#na", "#n/a", "n.a.", "n.a", r"\n"]
# These can be answers too, so they are missing only among numbers and dates.
_ANSWERS = ["none", "nil", "unknown", "nd", "n.d.", "nat"]
_WORDS = [*_NOT_AVAILABLE, *_ANSWERS, "missing", "-", "--", "---", "–", "—", ".", "..", "..."]
# Stata and SAS tell reasons apart as .a, .b and so on.
_PATTERN = rf"{ERROR}|^\.[a-zA-Z_]$"
_REGION = re.compile(r"(?!NO|OK)[A-Z]{2}|EMEA|MENA|MEA|EUR|APAC|APJ|ASIA|ANZ|LATAM|ROW")


def is_missing_word(cells: pl.Series) -> pl.Series:
    return cells.str.to_lowercase().is_in(_WORDS) | cells.str.contains(_PATTERN)


def is_gap(cell: str) -> bool:
    """Whether one cell is blank or a word for a missing value."""
    return cell in BLANKS or cell.lower() in _WORDS or (cell[0] in "#.E" and bool(re.match(_PATTERN, cell)))


def says_not_available(word: str) -> bool:
    return word.lower() in _NOT_AVAILABLE


def belongs_among(word: str, labels: Sequence[str]) -> bool:
    """Whether a word that is missing among numbers is one more label beside these."""
    if word == "NA":
        return 0 < len(labels) <= 2 * sum(bool(_REGION.fullmatch(label)) for label in labels)
    if word[0] in "-–—":
        return len(labels) == 1 or "+" in labels
    return word.lower() in _ANSWERS
