"""The boxes of "try a case" in which the reader types a text: the evidence of each word."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from nbgui.core.arrays import Floats, Ints
from nbgui.core.bayes.decision import Rule
from nbgui.core.bayes.model import Model
from nbgui.core.bayes.scoring import posterior
from nbgui.core.data.words import MARK, TOKEN, UNSPACED
from nbgui.core.formatting import counted, quoted, short
from nbgui.core.reports.page.vocabulary import Vocabulary
from nbgui.core.work import Progress

# About this many bytes hold the words of all boxes.
BUDGET = 800_000
_BYTES_OF_A_NUMBER = 16
# Of classes times words. Past it, the rarest words are not looked at.
_MOST_CELLS = 4_000_000
# A long text adds up the rounding of many words.
_DECIMALS = 10
_MOST_COMPARED = 200
# A word of fewer bytes makes a poor example.
_READABLE = 4


@dataclass(frozen=True, eq=False)
class MessageBox:
    table: dict[str, Any]
    note: str  # what it lacks of the model, if anything


def message_box(
    model: Model, rule: Rule, vocabulary: Vocabulary, classes: Ints, budget: int, progress: Progress
) -> MessageBox | None:
    """None if there is no word to hold."""
    words, reading = vocabulary.words, vocabulary.words.reading
    places = words.commonest(len(words.texts))
    places = places[vocabulary.allowed[places]][: _MOST_CELLS // len(model.class_weights)]
    if not len(places):
        return None
    evidence = words.evidence_at(places)[classes].T
    order = np.argsort(-np.ptp(evidence, axis=1) * words.rows[places], kind="stable")
    places, floor = places[order], evidence.min(axis=0)
    groups = _grouped([words.texts[place] for place in places], evidence[order] - floor, budget)
    held = places[: sum(map(len, groups.values()))]
    table = {
        "name": short(model.training.table.attributes[vocabulary.index].name),
        "patterns": {"token": TOKEN, "unspaced": UNSPACED, "mark": MARK},
        "pairs": reading.pairs,
        "presence": reading.presence,
        "lengthPower": reading.length_power,
        "floor": (floor - floor.max()).round(_DECIMALS).tolist(),
        # In alphabetical order, which tells nothing of where the words stood.
        "groups": [["\n".join(sorted(own)), *rises] for rises, own in groups.items()],
        "whole": len(held) == len(words.texts),
        "start": _opening(vocabulary),
    }
    return MessageBox(
        table, "" if table["whole"] else _note(model, rule, vocabulary, held, classes, progress)
    )


def _grouped(texts: list[str], rises: Floats, budget: int) -> dict[tuple[tuple[int, float], ...], list[str]]:
    """The first words that fit, by how far they raise which classes. Most rare words are alike in that."""
    groups: dict[tuple[tuple[int, float], ...], list[str]] = {}
    for text, line in zip(texts, rises.round(_DECIMALS), strict=True):
        key = tuple((at, rise) for at, rise in enumerate(line.tolist()) if rise)
        budget -= len(text.encode()) + 2 + (key not in groups) * _BYTES_OF_A_NUMBER * len(key)
        if budget < 0:
            break
        groups.setdefault(key, []).append(text)
    return groups


def _opening(vocabulary: Vocabulary) -> str:
    """No message, only some telling words of two classes."""
    sides = [
        sorted(filter(str.isalpha, own), key=lambda word: len(word.encode()) < _READABLE)
        for own in list(vocabulary.telling.values())[:2]
    ]
    return " ".join(word for side, most in zip(sides, (2, 3), strict=False) for word in side[:most])


def _note(
    model: Model, rule: Rule, vocabulary: Vocabulary, held: Ints, classes: Ints, progress: Progress
) -> str:
    words, allowed = vocabulary.words, vocabulary.allowed
    reasons = {
        "only those that many rows share, and none like names, numbers or addresses": not allowed.all(),
        "only the most telling, to keep the file small": len(held) < allowed.sum(),
    }
    kind = "words and pairs of words" if words.reading.pairs else "words"
    same, compared = _agreement(model, rule, vocabulary, held, classes, progress)
    return (
        f"For {quoted(model.training.table.attributes[vocabulary.index].name)}, this page holds "
        f"{len(held):,} of the model’s {len(words.texts):,} {kind}: "
        f"{'; and of those '.join(reason for reason, applies in reasons.items() if applies)}. "
        f"So its chances can differ from the model’s. Tried on {counted(compared, 'text')} from the data, "
        f"it named the same class for {same:,}."
    )


def _agreement(
    model: Model, rule: Rule, vocabulary: Vocabulary, held: Ints, classes: Ints, progress: Progress
) -> tuple[int, int]:
    """How often the held words alone give the answer of all words, and of how many texts."""
    column = model.training.table.attributes[vocabulary.index]
    codes = np.random.default_rng(0).permutation(column.values[model.training.learned_rows & ~column.missing])
    is_held = np.zeros(len(vocabulary.allowed) + 1, bool)
    is_held[held] = True
    outset = np.full(len(model.log_priors), -np.inf)
    outset[classes] = model.log_priors[classes]
    same: list[bool] = []
    for code in codes[:_MOST_COMPARED].tolist():
        progress(len(same) / _MOST_COMPARED)
        tokens = vocabulary.words.tokens(column.labels[code])
        both = np.c_[tokens.evidence.sum(axis=1), tokens.evidence[:, is_held[tokens.places]].sum(axis=1)]
        full, part = rule.decide(posterior(outset[:, None] + both))
        same.append(bool(full == part))
    return sum(same), len(same)
