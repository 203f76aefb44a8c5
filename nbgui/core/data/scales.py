"""The order of answers on a scale, such as from “Strongly disagree” to “Strongly agree”."""

import re
from collections.abc import Sequence

_MOST_STEPS = 15
_LADDERS = (
    ("never", "rarely", "seldom", "occasionally", "sometimes", "often", "very often", "usually", "always"),
    ("very poor", "poor", "fair", "average", "good", "very good", "excellent"),
    ("none", "very low", "low", "medium", "moderate", "high", "very high"),
)
_STRENGTHS = {"slightly": 1, "somewhat": 2, "fairly": 2, "moderately": 2, "": 3, "very": 4}
_STRENGTHS |= dict.fromkeys(("strongly", "extremely", "completely", "totally"), 5)
_OPINION = re.compile(
    rf"({'|'.join(_STRENGTHS)}) ?(dis|un|not )?(?:agree|satisfied|likely|important|happy|useful|helpful)"
)
_MIDDLE = re.compile(r"neither .* nor .*|neutral|undecided|not sure")
_RANGE = re.compile(
    r"(less than|under|up to|more than|over|[<>])? ?(\d+)(?: ?(?:-|–|to) ?\d+|\+)? ?([a-z]*?)s?(?: or \w+)?"
)


def in_scale_order(labels: Sequence[str], codes: Sequence[int]) -> list[int]:
    """These codes along their scale, with any others after it. Where most are on none, as they are."""
    if len(codes) > _MOST_STEPS:
        return list(codes)
    texts = {code: labels[code][:80].strip().casefold() for code in codes}
    ladders = ({c: rungs.index(text) for c, text in texts.items() if text in rungs} for rungs in _LADDERS)
    places = max(_opinions(texts), _ranges(texts), *ladders, key=len)
    if len(places) < 3 or 2 * len(places) <= len(codes):
        return list(codes)
    return sorted(codes, key=lambda code: (code not in places, places.get(code, 0)))


def _opinions(texts: dict[int, str]) -> dict[int, int]:
    places = {code: 0 for code, text in texts.items() if _MIDDLE.fullmatch(text)}
    for code, text in texts.items():
        if found := _OPINION.fullmatch(text):
            places[code] = _STRENGTHS[found[1]] * (-1 if found[2] else 1)
        elif text.startswith("not at all"):
            places[code] = -max(_STRENGTHS.values())
    return places


def _ranges(texts: dict[int, str]) -> dict[int, int]:
    """Only if all with a digit are ranges in one unit, as 6 months would otherwise follow 2 years."""
    numbered = {code: text for code, text in texts.items() if re.search(r"\d", text)}
    found = {code: match for code, text in numbered.items() if (match := _RANGE.fullmatch(text))}
    if len(found) < len(numbered) or len({match[3] for match in found.values()}) > 1:
        return {}
    sides = {None: 0, "more than": 1, "over": 1, ">": 1}
    return {code: 3 * int(match[2]) + sides.get(match[1], -1) for code, match in found.items()}
