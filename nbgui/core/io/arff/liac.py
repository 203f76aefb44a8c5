"""liac-arff decodes the declarations, and the rows that are not plain.

It follows other rules than Weka on separators, comments and quoting, so it is handed lines that are
rebuilt from tokens in a form on which both agree.
"""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

import arff

RELATION = "@relation r"
_SPECIAL = re.compile(r"""[\s\x00- ,%{}'"?\\]""")


def clean(text: str) -> str:
    if text and not _SPECIAL.search(text):
        return text
    return "'" + _SPECIAL.sub(lambda match: f"\\u{ord(match[0]):04x}", text) + "'"


def declared(declarations: Iterable[str]) -> list[str | list[str]]:
    """Each attribute's type, or its labels. Raises an ArffException."""
    loaded = arff.load(chain([RELATION], declarations, ["@data"]), encode_nominal=True)
    return [kind for _, kind in loaded["attributes"]]


class RowDecoder:
    """Decodes one row at a time into numbers, label codes, text and None. Raises an ArffException."""

    def __init__(self, declarations: Iterable[str], sparse: bool) -> None:
        self._declarations = [RELATION, *declarations, "@data"]
        self._shape = arff.LOD_GEN if sparse else arff.DENSE_GEN
        self._waiting: deque[str] = deque()
        self._rows: Iterator[Any] | None = None

    def decode(self, line: str) -> Any:
        if self._rows is None:
            lines = chain(self._declarations, iter(self._waiting.popleft, None))
            self._rows = arff.load(lines, encode_nominal=True, return_type=self._shape)["data"]
        self._waiting.append(line)
        return next(self._rows)
