"""Bringing the manifest of an earlier format up to today's."""

import re
from typing import Any

from nbgui.core.formatting import quoted

Json = dict[str, Any]

_ADVICE = re.compile(r"(?<=\.) (?=(?:You can|Set the|Try|If|They are kept apart) [^“”]*$)")
_OPTION = re.compile(r" \((--[a-z-]+)\)(?=\.$)")


def from_format_1(contents: Json) -> None:
    """Changes `contents` in place. What does not fit raises LookupError or TypeError."""
    names = {quoted(column["name"]) for table in contents["tables"] for column in table["columns"]}
    for holder in (*contents["sources"], *contents["runs"]):
        holder["notices"] = [_notice(sentence, names) for sentence in holder["notices"]]


def _notice(sentences: str, column_names: set[str]) -> Json:
    """Format 1 kept only the words. Whatever they quote that is no column's name counts as a cell."""
    option = _OPTION.search(sentences)
    fact, *advice = _ADVICE.split(_OPTION.sub("", sentences), maxsplit=1)
    return {
        "fact": fact,
        "advice": "".join(advice),
        "option": option[1] if option else "",
        "quotes_cell": not column_names.issuperset(re.findall("“[^”]*”?", fact)),
    }
