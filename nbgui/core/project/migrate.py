"""Bringing the manifest of an earlier format up to today's."""

import re
from typing import Any

from nbgui.core.formatting import quoted

Json = dict[str, Any]

_ADVICE = re.compile(r"(?<=\.) (?=(?:You can|Set the|Try|If|They are kept apart) [^“”]*$)")
_OTHER_MARK = re.compile("Unlike the rest, ")
_OPTION = re.compile(r" \((--[a-z-]+)\)(?=\.$)")


def from_format_1(contents: Json) -> None:
    """Changes `contents` in place. What does not fit raises LookupError or TypeError."""
    names = {quoted(column["name"]) for table in contents["tables"] for column in table["columns"]}
    for source in contents["sources"]:
        source["options"]["habits"] = _habits(source, contents["tables"][source["table"]]["columns"])
    for holder in (*contents["sources"], *contents["runs"]):
        holder["notices"] = [_notice(sentence, names) for sentence in holder["notices"]]
    for run in contents["runs"]:
        if run["outcome"]["type"] == "comparison":
            options, several = run["setup"]["options"], len(run["outcome"].pop("names")) > 2
            keys = ("normal", "kernel", "discretize") if several else (options["numeric"],)
            run["outcome"]["setups"] = [options | {"numeric": key} for key in keys]


def _habits(source: Json, columns: list[Json]) -> Json:
    """Format 1 named columns with the other mark only in a notice, and kept no order that it worked out."""
    options = source["options"]
    odd = "".join(words for words in source["notices"] if _OTHER_MARK.match(words))
    other = "." if options["decimal"] == "," else ","
    return {
        "decimal": options["decimal"],
        "day_first": options["day_first"],
        "marks": {column["name"]: other for column in columns if quoted(column["name"]) in odd},
    }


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
