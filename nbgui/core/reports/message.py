"""The words of a free text, and their evidence, in plain words."""

import numpy as np

from nbgui.core.formatting import counted, listed, quoted
from nbgui.core.insight.explain import NO_EVIDENCE, Explanation
from nbgui.core.insight.message import Message, OtherWords, Word

# A reason is named when it is at least this share of the strongest.
WORTH_NAMING = 0.25
_MOST_NAMED = 3
_LONGEST = 24


def word_title(part: Word | OtherWords) -> str:
    if isinstance(part, OtherWords):
        return counted(part.count, "other word") + " and pairs" * part.paired
    times = {1: "", 2: " twice"}.get(part.times, f" {part.times:,} times")
    return quoted(part.text, _LONGEST) + times


def strongest_words(
    message: Message, favoured: int, rival: int, most: int = _MOST_NAMED
) -> tuple[list[str], float]:
    """Those that speak most for a class, and their share of all that does. None is part of another."""
    pushes = message.pushes(favoured, rival).clip(0)
    order = np.argsort(-pushes, kind="stable")[: 10 * most].tolist()
    named: list[str] = []
    covered: set[int] = set()
    told = 0.0
    for at in order:
        pieces = set(message.halves[message.firsts[at]].tolist())
        if pushes[at] > NO_EVIDENCE and not covered.isdisjoint(pieces):
            told += pushes[at]
        elif len(named) < most and pushes[at] > max(NO_EVIDENCE, WORTH_NAMING * pushes[order[0]]):
            named.append(quoted(message.word(at).text, _LONGEST))
            covered |= pieces
            told += pushes[at]
    return named, told / max(float(pushes.sum()), NO_EVIDENCE)


def in_text(explanation: Explanation, index: int, named: list[str]) -> str:
    """The words as a list. Where there are several texts, it says whose they are."""
    name = explanation.model.training.table.attributes[index].name
    return listed(named) + (f" in {quoted(name).strip('“”')}" if len(explanation.messages) > 1 else "")
