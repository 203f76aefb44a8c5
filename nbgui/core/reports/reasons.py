"""For many rows at once, the values that speak most for each row's answer, in words."""

from collections.abc import Iterator

import numpy as np

from nbgui.core.arrays import Ints
from nbgui.core.bayes.description import Words
from nbgui.core.bayes.model import Model
from nbgui.core.bayes.term import Columns
from nbgui.core.data.dataset import MISSING_CODE, Attribute, Dataset, Kind
from nbgui.core.data.labels import value_text
from nbgui.core.evaluation.predictions import Predictions
from nbgui.core.formatting import listed, short
from nbgui.core.insight.explain import NO_EVIDENCE
from nbgui.core.insight.message import read_messages
from nbgui.core.reports.message import strongest_words
from nbgui.core.work import Progress, silent, stage

USUAL_REASONS, MOST_REASONS = 3, 20
_PHRASES_AT_ONCE = 100


def reason_columns(
    model: Model, table: Dataset, made: Predictions, count: int, progress: Progress = silent
) -> list[Attribute]:
    """As in Explain, the answer is set against the likeliest other class. A row may have fewer reasons."""
    probabilities, answers = made.probabilities, made.predicted
    rivals = np.where(np.arange(len(probabilities))[:, None] == answers, -1, probabilities).argmax(axis=0)
    strongest = _strongest_terms(model, table, answers, rivals, count, stage(progress, 0, 0.5))
    codes = np.full(strongest.shape, MISSING_CODE, np.int32)
    phrases: dict[str, int] = {}
    terms, order = list(model.terms), np.argsort(strongest, axis=None, kind="stable")
    bounds = strongest.take(order).searchsorted(np.arange(len(terms) + 1))
    for columns, start, end in zip(terms, bounds, bounds[1:], strict=False):
        places, rows = order[start:end], order[start:end] % table.row_count
        keys = [table.attributes[index].ranking.codes.take(rows).astype(np.int64) for index in columns]
        if table.attributes[columns[0]].as_words:
            keys.append(answers.take(rows).astype(np.int64) * len(probabilities) + rivals.take(rows))
        # Rows that are alike in all this share their words.
        alike = keys[0] << 32 | keys[1] if keys[1:] else keys[0]
        _, firsts, same = np.unique(alike, return_index=True, return_inverse=True)
        own: list[int] = []
        for phrase in _phrases(model, table, columns, rows.take(firsts), answers, rivals):
            if len(own) % _PHRASES_AT_ONCE == 0:
                progress(0.5 + 0.5 * (start + len(own)) / len(order))
            own.append(phrases.setdefault(phrase, len(phrases)))
        codes.put(places, np.array(own, np.int32).take(same))
    labels = tuple(phrases)
    return [Attribute(f"reason {rank + 1}", Kind.TEXT, codes[rank], labels) for rank in range(count)]


def _strongest_terms(
    model: Model, table: Dataset, answers: Ints, rivals: Ints, count: int, progress: Progress
) -> Ints:
    """[rank, row]: a term's place in the model, or -1."""
    rows = np.arange(table.row_count)
    pushes, terms = np.full((count, len(rows)), NO_EVIDENCE), np.full((count, len(rows)), -1)
    for place, (columns, term) in enumerate(model.terms.items()):
        progress(place / len(model.terms))
        evidence = term.evidence_of_rows([table.attributes[index] for index in columns])
        with np.errstate(invalid="ignore"):  # A value may rule out both classes.
            push = evidence[answers, rows] - evidence[rivals, rows]
        # It takes the first rank that it beats, and the weaker ones move down.
        beats = push > pushes
        for kept, new in ((pushes, push), (terms, place)):
            kept[:] = np.where(beats, np.roll(kept, 1, axis=0), kept)
            np.copyto(kept, new, where=np.diff(beats, axis=0, prepend=False))
    return terms


def _phrases(
    model: Model, table: Dataset, columns: Columns, rows: Ints, answers: Ints, rivals: Ints
) -> Iterator[str]:
    attributes = [table.attributes[index] for index in columns]
    words = model.terms[columns].shape() if len(rows) and attributes[0].as_words else None
    if not isinstance(words, Words):
        yield from map(" and ".join, zip(*(_facts(attribute, rows) for attribute in attributes), strict=True))
        return
    texts = [attributes[0].cell_text(row) or "" for row in rows.tolist()]
    for row, message in zip(rows.tolist(), read_messages(columns[0], texts, words), strict=True):
        named, _ = strongest_words(message, int(answers[row]), int(rivals[row]))
        yield f"{short(attributes[0].name)} has {listed(named)}"


def _facts(attribute: Attribute, rows: Ints) -> Iterator[str]:
    name, values = short(attribute.name), attribute.values.take(rows)
    known = values >= 0 if attribute.kind.has_labels else np.isfinite(values)
    for value, is_known in zip(values.astype(float).tolist(), known.tolist(), strict=True):
        yield f"{name} is {short(value_text(attribute, value)) if is_known else 'unknown'}"
