"""A term in words: its name, what was chosen for it, and how much it counts."""

from nbgui.core.bayes.model import Model
from nbgui.core.bayes.term import Columns
from nbgui.core.formatting import amount


def term_name(model: Model, columns: Columns) -> str:
    return " × ".join(model.training.table.attributes[index].name for index in columns)


def weight_text(weight: float) -> str:
    return f"{weight:.2g}" if weight < 0.1 else amount(weight)


def weight_reason(model: Model, columns: Columns) -> str:
    return model.terms[columns].weight_reason(lambda index: term_name(model, (index,)))


def term_remark(model: Model, columns: Columns) -> str:
    """Empty for a classic term of the usual weight."""
    term = model.terms[columns]
    if term.weight == 1 and not model.options.is_auto:
        return ""
    subject = "The text" if model.training.table.attributes[columns[0]].as_words else "It"
    counts = f"{subject} counts for {weight_text(term.weight) if term.weight else 'nothing'}"
    choice = term.choice() or f"You chose {term.title}." * model.options.is_auto
    return f"{choice} {': '.join(filter(None, [counts, weight_reason(model, columns)]))}.".strip()
