"""Numbers as people write them, and the words that stand for a missing one."""

import polars as pl

BLANKS = ["", "?"]
# Those that are worth a notice when a text column keeps them as labels.
SURELY_MISSING = ["na", "n/a", "nan", "null", "#n/a", "<na>", "n.a.", r"\n"]
MISSING_WORDS = [
    *SURELY_MISSING,
    *["none", "nil", "missing", "unknown", "nd", "n.d.", "nat", "-", "--", "---", "–", "—", ".", "..", "..."],
    *["#div/0!", "#value!", "#num!", "#null!", "#ref!", "#name?"],
]
OTHER_MARK = {".": ",", ",": "."}
_CURRENCY = r"(?:US|[RAC])?\p{Sc}|USD|EUR|GBP|CHF|JPY|円|元"


def parse_numbers(cells: pl.Series, mark: str, typed: bool = False) -> pl.Series:
    """Floats, and null for whatever is no number with this decimal mark.

    In a `typed` grid, a workbook, number cells have a point whatever mark the text cells use.
    """
    if mark == "." or typed:
        numbers = cells.cast(pl.Float64, strict=False)
    else:
        swapped = cells.str.replace(".", "x", literal=True).str.replace(",", ".", literal=True)
        numbers = swapped.cast(pl.Float64, strict=False)
    if numbers.null_count() == cells.null_count():
        return numbers
    left = (numbers.is_null() & cells.str.contains(r"\d|(?i)inf|∞")).arg_true()
    return numbers.scatter(left, _parse_dressed(cells.gather(left), mark)) if len(left) else numbers


def is_missing_word(cells: pl.Series) -> pl.Series:
    return cells.str.to_lowercase().is_in(MISSING_WORDS)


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
    gap = f"[{OTHER_MARK[mark]} '’]"
    whole = rf"[0-9]*|[1-9][0-9]{{0,2}}(?:{gap}[0-9]{{3}})+|[1-9][0-9]?(?:{gap}[0-9]{{2}})+{gap}[0-9]{{3}}"
    valid = bare.str.contains(rf"(?i)^[+-]?(?:(?:{whole})(?:[{mark}][0-9]*)?(?:e[+-]?[0-9]+)?|inf|infinity)$")
    plain = bare.str.replace_all(gap, "").str.replace(",", ".", literal=True)
    return plain.set(~valid, None).cast(pl.Float64, strict=False)
