"""Bringing the manifest of an earlier format up to today's."""

import re
from typing import Any

import numpy as np

from nbgui.core.arrays import Floats, ratio
from nbgui.core.evaluation.compare import Comparison, Entry, Role
from nbgui.core.evaluation.intervals import effective_rows
from nbgui.core.evaluation.measures import Figures, Judging, Measure
from nbgui.core.evaluation.runs import Setup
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
    for setup in (contents["setup"], *(run["setup"] for run in contents["runs"])):
        for step in setup["table_steps"]:
            if step["step"] == "change-type" and step["kind"] in ("numeric", "date"):
                step["plain"] = True
    for run in contents["runs"]:
        if run["outcome"]["type"] == "comparison":
            run["outcome"]["type"] = "accuracies"


def from_accuracies(setup: Setup, names: list[str], right: Floats, tested: Floats) -> Comparison:
    """The arrays are weights [setup, repeat, fold], and the last setup is the baseline."""
    training = setup.prepared.training
    weights = training.table.weights
    rows = effective_rows(np.where(training.classes < 0, 0.0, 1.0 if weights is None else weights))
    keys = ["normal", "kernel", "discretize"] if len(names) > 2 else [setup.options.numeric]

    def entry(at: int, role: Role, key: str) -> Entry:
        levels = []
        for axes in ((0, 1), (1,), ()):
            accuracies = ratio(right[at].sum(axes), tested[at].sum(axes))
            levels.append(np.full((len(Measure), *accuracies.shape), np.nan))
            levels[-1][Measure.ACCURACY.place] = accuracies
        return Entry(role, key, names[at], Figures(levels[0], levels[1], levels[2], tested[at], rows))

    models = (entry(at, Role.ESTIMATOR, key) for at, key in enumerate(keys))
    return Comparison(
        (*models, entry(-1, Role.BASELINE, "baseline")), Judging(training.class_weights, setup.rule)
    )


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
