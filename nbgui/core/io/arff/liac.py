"""liac-arff decodes the declarations, and the rows that are not plain.

It follows other rules than Weka on separators, comments and quoting, so it is handed lines that are
rebuilt from tokens in a form on which both agree.
"""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain
from typing import Any

import arff

_SPECIAL = re.compile(r"""[\s\x00- ,%{}'"?\\]""")


def clean(text: str) -> str:
    if text and not _SPECIAL.search(text):
        return text
    return "'" + _SPECIAL.sub(lambda match: f"\\u{ord(match[0]):04x}", text) + "'"


def _header(types: Iterable[str]) -> Iterator[str]:
    declarations = (f"@attribute a{column} {kind}" for column, kind in enumerate(types))
    return chain(["@relation r"], declarations, ["@data"])


def declared(types: Iterable[str]) -> list[str | list[str]]:
    """Each type's name, or its labels. Raises an ArffException."""
    return [kind for _, kind in arff.load(_header(types), encode_nominal=True)["attributes"]]


class RowDecoder:
    """Decodes one row at a time into numbers, label codes, text and None. Raises an ArffException."""

    def __init__(self, types: Iterable[str], sparse: bool) -> None:
        self._waiting: deque[str] = deque()
        lines = chain(_header(types), iter(self._waiting.popleft, None))
        shape = arff.LOD_GEN if sparse else arff.DENSE_GEN
        self._rows = cache(lambda: arff.load(lines, encode_nominal=True, return_type=shape)["data"])

    def decode(self, line: str) -> Any:
        self._waiting.append(line)
        return next(self._rows())
