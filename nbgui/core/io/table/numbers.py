"""Numbers as people write them, and the words that stand for a missing one."""

import polars as pl

from nbgui.core.io.cells import cast_floats

BLANKS = ["", "?"]
# Only these can be missing in a text column too. The others are as often labels.
SURELY_MISSING = ["na", "n/a", "nan", "null", "#n/a", "<na>", "#na", "n.a.", "n.a", r"\n"]
MISSING_WORDS = [
    *SURELY_MISSING,
    *["none", "nil", "missing", "unknown", "nd", "n.d.", "nat", "-", "--", "---", "–", "—", ".", "..", "..."],
    *["#div/0!", "#value!", "#num!", "#null!", "#ref!", "#name?"],
]
# Follows a workbook's text that looks like a number cell, so that it is read by the decimal mark.
TEXT_SIGN = "\N{HAIR SPACE}"
_CURRENCY = r"(?:US|[RAC])?\p{Sc}|USD|EUR|GBP|CHF|JPY|円|元"


def parse_numbers(cells: pl.Series, mark: str, typed: bool = False) -> pl.Series:
    """Floats, and null for whatever is no number with this decimal mark.

    In a `typed` grid, a workbook, number cells have a point whatever mark the text cells use.
    """
    if typed:
        numbers = cells.cast(pl.Float64, strict=False)
    elif mark == ".":
        numbers = cast_floats(cells)
    else:
        numbers = cast_floats(cells.str.replace(".", "x", literal=True).str.replace(",", ".", literal=True))
    if numbers.null_count() == cells.null_count():
        return numbers
    left = numbers.is_null().arg_true()
    left = left.filter(cells.gather(left).str.contains(r"\d|(?i)inf|∞"))
    return numbers.scatter(left, _parse_dressed(cells.gather(left), mark)) if len(left) else numbers


def is_missing_word(cells: pl.Series) -> pl.Series:
    return cells.str.to_lowercase().is_in(MISSING_WORDS)


def is_padded(cells: pl.Series) -> pl.Series:
    likely = ((cells < "1") & (cells.str.len_bytes() > 1)).fill_null(False)  # Far quicker than the pattern.
    places = likely.arg_true()
    return likely.scatter(places, cells.gather(places).str.contains(r"^\s*0[0-9]+\s*$"))


def is_too_long(cells: pl.Series, numbers: pl.Series) -> pl.Series:
    """Whole numbers with more digits than a float keeps."""
    large = (numbers.abs() >= 2.0**53).fill_null(False)
    return large & cells.str.contains(r"^\s*[+-]?[0-9]{15,}[1-9]0*\s*$") if large.any() else large


def _parse_dressed(cells: pl.Series, mark: str) -> pl.Series:
    """With padding, thousands separators, a currency, a percent sign, or an accountant's minus."""
    bare = (
        cells.str.normalize("NFKC")
        .str.replace_many(["−", "–", "∞"], ["-", "-", "inf"])
        .str.strip_chars()
        .str.replace(rf"\s?(?:{_CURRENCY})\s?", "")
        .str.replace(r"^\((.+)\)$", "-$1")
        .str.replace(r"^([0-9.,]+)-$", "-$1")
        .str.replace(r"\s?%$", "e-2")
    )
    gap = "[., '’]".replace(mark, "")
    whole = rf"[0-9]*|[1-9][0-9]{{0,2}}(?:{gap}[0-9]{{3}})+|[1-9][0-9]?(?:{gap}[0-9]{{2}})+{gap}[0-9]{{3}}"
    valid = bare.str.contains(rf"(?i)^[+-]?(?:(?:{whole})(?:[{mark}][0-9]*)?(?:e[+-]?[0-9]+)?|inf|infinity)$")
    plain = bare.str.replace_all(gap, "").str.replace(",", ".", literal=True)
    return plain.set(~valid, None).cast(pl.Float64, strict=False)
