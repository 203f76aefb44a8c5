"""Free text for an audience: the telling words that privacy allows."""

from dataclasses import dataclass, replace

import numpy as np

from nbgui.core.arrays import Bools, ratio
from nbgui.core.bayes.description import Words
from nbgui.core.bayes.model import Model
from nbgui.core.bayes.tally import Tally
from nbgui.core.formatting import listed, quoted
from nbgui.core.insight.densities.estimate import TELLING_WORDS, Wording, estimate
from nbgui.core.insight.words import Telling, telling_words
from nbgui.core.reports.crowds import CROWD
from nbgui.core.reports.privacy import Privacy


@dataclass(frozen=True, eq=False)
class WordPicture:
    shown: Wording
    allowed: Bools  # [word]

    @property
    def _leading(self) -> list[int]:
        """The two largest classes that have words, the smaller first."""
        order = np.argsort(-self.shown.weights, kind="stable").tolist()
        return [at for at in order if self.shown.telling[at].texts][:2][::-1]

    @property
    def is_empty(self) -> bool:
        return not self._leading

    @property
    def sentence(self) -> str:
        told = [
            f"{listed([quoted(word, 20) for word in self.shown.telling[at].foremost(2)])} {verb}"
            f"to {quoted(self.shown.classes[at], 28)}"
            for at, verb in zip(self._leading, ("point ", ""), strict=False)
        ]
        return f"Words like {', and '.join(told)}."

    @property
    def example(self) -> str:
        """No row's message, only some telling words of two classes."""
        sides = ([w for w in self.shown.telling[at].foremost(9) if w.isalpha()] for at in self._leading)
        return " ".join(word for side, most in zip(sides, (3, 1), strict=False) for word in side[:most])


def word_picture(model: Model, index: int, tally: Tally, privacy: Privacy) -> WordPicture | None:
    """None where no word that may be shown points to a class."""
    shown, words = estimate(model, index, tally, None), model.term(index).shape()
    if not (isinstance(shown, Wording) and isinstance(words, Words)):
        return None
    allowed, classes = privacy.shown_words(model.training, index, words), privacy.shown_classes(model.training)
    telling = [
        _of_crowds(own, words, CROWD if classes[at] else np.inf)
        for at, own in enumerate(telling_words(words, TELLING_WORDS, allowed))
    ]
    made = WordPicture(replace(shown, telling=telling, weights=shown.weights * classes, columns=()), allowed)
    return None if made.is_empty else made


def _of_crowds(own: Telling, words: Words, fewest: float) -> Telling:
    """A common word may still be in only a row or two of this class."""
    rows = own.rows * ratio(own.counts, words.counts_at(own.places).sum(axis=0), otherwise=0.0)
    kept = np.flatnonzero(rows >= fewest - 0.5)
    texts, ranks = [own.texts[at] for at in kept], own.ranks[kept].argsort().argsort()
    return Telling(texts, own.places[kept], own.pushes[kept], own.counts[kept], own.rows[kept], ranks)
