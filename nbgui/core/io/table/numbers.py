"""Numbers as people write them."""

import re
from collections.abc import Collection

import polars as pl

from nbgui.core.io.cells import cast_floats

# Follows a workbook's text that looks like a number cell, so that it is read by the decimal mark.
TEXT_SIGN = "\N{HAIR SPACE}"
_CHOICES = re.compile(r"[1-9]\d?(?:(?:[,;|] ?| )[1-9]\d?)*")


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


def is_padded(cells: pl.Series) -> pl.Series:
    """With a zero in front, as 007 and 008.5 have."""
    likely = ((cells < "1") & (cells.str.len_bytes() > 1)).fill_null(False)  # Far quicker than the pattern.
    places = likely.arg_true()
    return likely.scatter(places, cells.gather(places).str.contains(r"^\s*0[0-9]+(\.[0-9]+)?\s*$"))


def are_choices(cells: Collection[str]) -> bool:
    """Whether these different cells list the answers that were ticked, as 1, 3 and "1,3" do.

    Numbers with a decimal comma soon give themselves away, by 2,2 or 0,5, or because 1,7 has no 7 beside it.
    """
    if not all(map(_CHOICES.fullmatch, cells)):
        return False
    answers = [list(map(int, re.findall(r"\d+", cell))) for cell in cells]
    several = [answer for answer in answers if len(answer) > 1]
    if not several or any(len(set(answer)) < len(answer) for answer in several):
        return False
    if not all(re.fullmatch(r"\d+(,\d+)?", cell) for cell in cells):
        return True
    if all(answer[1] == 5 for answer in several):
        return False
    alone, every = {answer[0] for answer in answers if len(answer) == 1}, set().union(*answers)
    in_order = all(first < second for first, second in several)
    return alone == every or (in_order and max(every) <= len(every) + 1)


def is_too_long(cells: pl.Series, numbers: pl.Series) -> pl.Series:
    """Whole numbers with more digits than a float keeps."""
    large = (numbers.abs() >= 2.0**53).fill_null(False)
    return large & cells.str.contains(r"^\s*[+-]?[0-9]{15,}[1-9]0*\s*$") if large.any() else large


def _parse_dressed(cells: pl.Series, mark: str) -> pl.Series:
    """With padding, thousands separators, a percent sign, or an accountant's minus."""
    bare = (
        cells.str.normalize("NFKC")
        .str.replace_many(["−", "–", "∞"], ["-", "-", "inf"])
        .str.strip_chars()
        .str.replace(r"^\((.+)\)$", "-$1")
        .str.replace(r"^([0-9.,]+)-$", "-$1")
        .str.replace(r"\s?%$", "e-2")
    )
    gap = "[., '’]".replace(mark, "")
    whole = rf"[0-9]*|[1-9][0-9]{{0,2}}(?:{gap}[0-9]{{3}})+|[1-9][0-9]?(?:{gap}[0-9]{{2}})+{gap}[0-9]{{3}}"
    valid = bare.str.contains(rf"(?i)^[+-]?(?:(?:{whole})(?:[{mark}][0-9]*)?(?:e[+-]?[0-9]+)?|inf|infinity)$")
    plain = bare.str.replace_all(gap, "").str.replace(",", ".", literal=True)
    return plain.set(~valid, None).cast(pl.Float64, strict=False)
