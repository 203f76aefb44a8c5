"""Numbers and users' text, as they read in messages. Whatever is undefined shows as a question mark."""

import math

UNDEFINED = "?"


def number(value: float, digits: int = 4) -> str:
    """Rounded to about `digits` significant digits, but never inside the whole part."""
    if math.isnan(value):
        return UNDEFINED
    if math.isinf(value):
        return "∞" if value > 0 else "-∞"
    if 10 ** (digits - 1) <= abs(value) < 1e15:
        return f"{value:,.0f}"
    return f"{value + 0.0:.{digits}g}"


def fixed(value: float, decimals: int = 3) -> str:
    return UNDEFINED if math.isnan(value) else f"{value:z.{decimals}f}"


def percent(share: float, decimals: int = 1) -> str:
    return UNDEFINED if math.isnan(share) else f"{share:z.{decimals}%}"


def amount(weight: float) -> str:
    """A number of rows, which weights can make fractional."""
    if not 0.01 <= abs(weight) < 1e15:
        return number(weight, 2)
    return f"{weight:,.2f}".rstrip("0").rstrip(".")


def counted(weight: float, noun: str, plural: str | None = None) -> str:
    return f"{amount(weight)} {noun if weight == 1 else plural or noun + 's'}"


def listed(words: list[str], most: int = 5, link: str = "and") -> str:
    """a, b and c; or a, b and 7 more."""
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1:,} more"]
    return f" {link} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def short(text: str, most: int = 60) -> str:
    """On one line, and cut short if it is long."""
    if not (shown := text[:most]).isprintable():
        shown = "".join(mark if mark.isprintable() else " " for mark in shown)
    return shown if len(text) <= most else shown[:-1] + "…"


def quoted(text: str, most: int = 40) -> str:
    """In quotation marks, on one line, and cut short if it is long."""
    return f"“{short(text[:most], most)}{'…' if len(text) > most else ''}”"


def lines_have(numbers: list[int]) -> str:
    """Line 3 has; or Lines 3 and 8 have."""
    return f"Line {numbers[0]} has" if len(numbers) == 1 else f"Lines {listed(list(map(str, numbers)))} have"
