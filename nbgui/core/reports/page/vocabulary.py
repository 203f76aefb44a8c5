"""Free text in a report: the words that may be shown, and those that tell each class."""

import math
from dataclasses import dataclass
from functools import partial
from itertools import chain

import numpy as np

from nbgui.core.arrays import Bools, largest
from nbgui.core.bayes.description import Words
from nbgui.core.bayes.model import Model
from nbgui.core.formatting import amount, counted, number, quoted, short
from nbgui.core.insight.rates import rate_text
from nbgui.core.insight.words import telling_words, usual_divisor
from nbgui.core.palette import class_colour
from nbgui.core.reports.crowds import CROWD
from nbgui.core.reports.page.blocks import NARROW, Block, Figure, Figures, Paragraph, TextTable
from nbgui.core.reports.page.charts import Bar, bar_chart
from nbgui.core.reports.privacy import Privacy
from nbgui.core.reports.word_picture import readable
from nbgui.core.work import Progress, stage

MOST_TEXTS = 3
_MOST_WORDS = 10
# More classes than the first are listed in a table, up to the second.
_MOST_CHARTED, _MOST_LISTED = 6, 30
_WORDS_IN_A_LINE = 6


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """Of one column."""

    index: int
    words: Words
    allowed: Bools  # [word]
    telling: dict[int, dict[str, float]]  # By class: its words with their pushes, the strongest first.


def vocabularies(model: Model, ordered: list[int], privacy: Privacy, progress: Progress) -> list[Vocabulary]:
    training, found = model.training, []
    indices = [index for index in ordered if training.table.attributes[index].as_words][:MOST_TEXTS]
    classes = largest(training.class_weights * privacy.shown_classes(training), _MOST_LISTED).tolist()
    for done, index in enumerate(indices):
        part = stage(progress, done / len(indices), (done + 1) / len(indices))
        if (index,) not in model.terms or not isinstance(words := model.term(index).shape(), Words):
            continue
        allowed, telling = privacy.shown_words(training, index, words), {}
        divisor = usual_divisor(words, training.table.attributes[index])
        every = telling_words(words, _MOST_WORDS, readable(words, allowed), part, divisor)
        for at in classes:
            own = every[at] if privacy.individuals else every[at].shared_by(words, at, CROWD)
            if own.texts:
                telling[at] = dict(zip(own.texts, own.pushes.tolist(), strict=True))
        found.append(Vocabulary(index, words, allowed, telling))
    return found


def telling_blocks(model: Model, vocabulary: Vocabulary) -> list[Block]:
    training, telling = model.training, vocabulary.telling
    heading = f"The telling words of {quoted(training.table.attributes[vocabulary.index].name)}"
    blocks: list[Block] = [Paragraph(heading, "subheading")]
    if len(telling) > _MOST_CHARTED:
        rows = tuple(
            (short(training.class_labels[at]), ", ".join(map(quoted, list(own)[:_WORDS_IN_A_LINE])))
            for at, own in telling.items()
        )
        blocks.append(TextTable("The words that point to each class", ("Class", "Words"), rows, ()))
    elif telling:
        guide = _explained(training.class_labels, telling)
        if vocabulary.words.reading.length_power:
            guide += " That is in a text of the usual length: the longer the text, the less each word counts."
        blocks += [Paragraph(guide), _figures(training.class_labels, telling)]
    else:
        blocks.append(Paragraph("No word that may be shown points clearly to a class."))
    unlisted, notes = int(np.count_nonzero(training.class_weights)) - len(telling), []
    if telling and unlisted:
        notes.append(f"{counted(unlisted, 'other class is', 'other classes are')} not shown.")
    if not vocabulary.allowed.all():
        notes.append(
            "Only words that many different rows share are shown, and none that look like names, numbers "
            "or addresses. The model uses those too."
        )
    return blocks + [Paragraph(" ".join(notes), "note")] * bool(notes)


def _explained(labels: tuple[str, ...], telling: dict[int, dict[str, float]]) -> str:
    """What the figure beside a word means, by the example of the first."""
    at, own = next(iter(telling.items()))
    word, push = next(iter(own.items()))
    return (
        f"The figure beside a word says how far it tips the scales. “{_times(push)}” beside {quoted(word)} "
        f"means that the odds of {quoted(labels[at])} grow by that factor, which would turn a chance of 50% "
        f"into {rate_text(min(1 / (1 + math.exp(-push)), 0.999))}."
    )


def _figures(labels: tuple[str, ...], telling: dict[int, dict[str, float]]) -> Figures:
    strongest = max(max(own.values()) for own in telling.values())
    bars = {
        at: [Bar(word, push / strongest, _times(push), class_colour(at)) for word, push in own.items()]
        for at, own in telling.items()
    }
    draw = partial(bar_chart, width=NARROW, track="none", beside=list(chain(*bars.values())))
    return Figures(tuple(Figure(f"For {quoted(labels[at])}", "", draw(own)) for at, own in bars.items()))


def _times(push: float) -> str:
    if push > math.log(1e6):
        return "× over a million"
    times = float(f"{math.exp(push):.{2 if push > 0.1 else 3}g}")
    return f"× {amount(times) if times >= 10 else number(times)}"
