"""A model's priors and estimators as a table with a column for each class."""

from dataclasses import dataclass

import numpy as np

from nbgui.core.arrays import Floats, Ints
from nbgui.core.bayes.description import Counts, Curves, Parameter, Words
from nbgui.core.bayes.model import Model
from nbgui.core.bayes.options import Prior
from nbgui.core.bayes.prior import prior_counts
from nbgui.core.bayes.term import Columns, Term
from nbgui.core.data.dataset import Attribute, Kind
from nbgui.core.formatting import number, quoted
from nbgui.core.insight.remarks import term_name
from nbgui.core.insight.words import telling_words
from nbgui.core.reports.naming import PRIOR_WORDS
from nbgui.core.work import Progress, silent

_AS_IN_WEKA = {"deviation": "std. dev."}
# A text lists about this many words, and at least one for each class up to the second figure.
_LISTED_WORDS, _MOST_WORDS = 24, 80


@dataclass(frozen=True, eq=False)
class TermLines:
    """One term's lines, or the prior's."""

    name: str
    lines: tuple[str, ...]
    values: Floats  # [line, class]; NaN where a class has no values
    # For counts, `values` are smoothed and these are as counted. An attribute's end with their total.
    raw: Floats | None = None
    # [line, class]: the probability that each count gives.
    chances: Floats | None = None


@dataclass(frozen=True, eq=False)
class ModelTable:
    """The prior's section and then each attribute's, end to end."""

    # Each [line], as labels.
    sections: Attribute
    lines: Attribute
    # Each [line, class]. `raw` is NaN on lines that are not counts, and `chances` is then `values`.
    values: Floats
    raw: Floats
    chances: Floats
    has_labels: bool  # Whether any attribute is counted by label or bin.

    def matching(self, text: str) -> Ints:
        """The lines of the sections whose names hold this text."""
        wanted = text.strip().casefold()
        found = np.array([wanted in name.casefold() for name in self.sections.labels])
        return np.flatnonzero(found.take(self.sections.values))


def model_table(model: Model, progress: Progress = silent) -> ModelTable:
    sections = [_prior_section(model), *term_sections(model, progress)]
    owners = np.repeat(np.arange(len(sections), dtype=np.int32), [len(s.lines) for s in sections])
    lines = tuple(line for section in sections for line in section.lines)
    return ModelTable(
        Attribute("Attribute", Kind.NOMINAL, owners, tuple(section.name for section in sections)),
        Attribute("Figure", Kind.TEXT, np.arange(len(lines), dtype=np.int32), lines),
        np.vstack([s.values for s in sections]),
        np.vstack([np.full(s.values.shape, np.nan) if s.raw is None else s.raw for s in sections]),
        np.vstack([s.values if s.chances is None else s.chances for s in sections]),
        any(s.chances is not None for s in sections),
    )


def _prior_section(model: Model) -> TermLines:
    rows, prior = model.class_weights, model.options.prior
    values = np.array([prior_counts(rows, model.options) if prior is Prior.SMOOTHED else rows, model.priors])
    return TermLines(
        "Adjusted prior" if model.options.is_auto else PRIOR_WORDS[prior].capitalize(),
        ("rows", "probability"),
        values,
        np.array([rows, rows * np.nan]),
    )


def term_sections(model: Model, progress: Progress = silent) -> list[TermLines]:
    return [_section(model, columns, term) for columns, term in model.all_terms(progress).items()]


def _section(model: Model, columns: Columns, term: Term) -> TermLines:
    attributes = [model.training.table.attributes[index] for index in columns]
    name, shape = term_name(model, columns), term.shape()
    if model.options.is_auto or term.weight != 1:
        name += f" ({term.title.lower()}, weight {number(term.weight)})"
    if isinstance(shape, Counts):
        labels = shape.names(attributes[0])
        figures = (shape.smoothed, shape.counted, shape.probabilities)
        return TermLines(name, (*labels, "[total]"), *(np.vstack([f.T, f.sum(axis=1)]) for f in figures))
    seen = Parameter("Weight sum", "rows-with-value", term.seen)
    lines = [
        *term.parameters(),
        seen,
        *(shape.precision(len(term.seen)) if isinstance(shape, Curves) else ()),
    ]
    names = tuple(_AS_IN_WEKA.get(line.glossary, line.name.lower()) for line in lines)
    values = np.array([line.values for line in lines])
    if isinstance(shape, Words):
        places = _listed_words(shape)
        names += tuple(f"count of {quoted(shape.texts[place], 24)}" for place in places)
        values = np.vstack([values, shape.counts_at(places).T])
    return TermLines(name, names, values)


def _listed_words(words: Words) -> Ints:
    """The most telling, class by class."""
    telling = telling_words(words, max(1, _LISTED_WORDS // len(words.totals)))
    places = dict.fromkeys(place for own in telling for place in own.places.tolist())
    return np.array(list(places)[:_MOST_WORDS], int)
