"""Numbers as people type them, with a decimal point or a decimal comma.

`mark` is the typist's own decimal mark. It settles only what could be read both ways, such as 1,250.
"""

import math
import re

from nbgui.core.errors import UserError
from nbgui.core.formatting import quoted

_PLAIN = re.compile(r"[-+]?((\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?|inf)", re.IGNORECASE)
_GROUPED = re.compile(
    r"(?P<whole>[-+]?[1-9]\d{0,2}(?P<gap>[.,'’\s])\d{3}((?P=gap)\d{3})*)(?P<rest>(?!(?P=gap))[.,]\d*)?"
)


def with_point(text: str, mark: str = ".", whole: bool = False) -> str:
    """The number with a point and no separators. Where it has to be `whole`, 1,250 and 1.250 are 1250."""
    typed = text.strip().replace("−", "-")
    grouped, plain = _GROUPED.fullmatch(typed), _PLAIN.fullmatch(typed)
    if grouped:
        joined = grouped["whole"].replace(grouped["gap"], "") + (grouped["rest"] or "").replace(",", ".")
        if whole or not plain:
            return joined
        if grouped["gap"] != mark:
            decimal = typed.replace(grouped["gap"], mark)
            raise UserError(f"{quoted(typed)} can be read in two ways. Type {joined} or {decimal}.")
    if not plain:
        raise UserError(f"{quoted(typed)} is not a number." if typed else "Type a number.")
    return typed.replace(",", ".")


def typed_numbers(text: str, mark: str = ".") -> list[float]:
    """Finite numbers, parted by spaces or semicolons, or by commas that cannot be decimal marks."""
    numbers = []
    for word in (word.rstrip(",") for word in re.split(r"[;\s]+", text.replace("−", "-"))):
        several = "," in word and not _PLAIN.fullmatch(word)
        if several and (mark == "," or _GROUPED.fullmatch(word)):
            raise UserError(
                f"{quoted(word)} could be one number or several. Put a space between numbers, and none "
                "of the marks that part thousands."
            )
        for part in filter(None, word.split(",") if several else [word]):
            # Such as the end of 10 000.
            if re.fullmatch(r"0\d\d([.,]\d*)?", part):
                raise UserError(f"{quoted(part)} looks like part of a number. Leave out the gap before it.")
            if not math.isfinite(value := float(with_point(part, mark))):
                raise UserError(f"{quoted(part)} is not an ordinary number.")
            numbers.append(value)
    return numbers
