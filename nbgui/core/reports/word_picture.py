"""Free text for an audience: the telling words that privacy allows."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from nbgui.core.arrays import Bools
from nbgui.core.bayes.description import Words
from nbgui.core.bayes.model import Model
from nbgui.core.bayes.tally import Tally
from nbgui.core.data.words import MARK
from nbgui.core.formatting import listed, quoted
from nbgui.core.insight.densities.estimate import TELLING_WORDS, Wording, estimate
from nbgui.core.insight.words import telling_words, usual_divisor
from nbgui.core.reports.crowds import CROWD
from nbgui.core.reports.privacy import Privacy


@dataclass(frozen=True, eq=False)
class WordPicture:
    shown: Wording
    allowed: Bools  # [word]
    scaled: bool  # Whether a word counts for less in a longer text.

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
        sides = zip(self._leading, (3, 1), strict=False)
        return " ".join(dict.fromkeys(w for at, most in sides for w in self.shown.telling[at].foremost(most)))

    @property
    def guide(self) -> str:
        alone = " in a text of the usual length" * self.scaled
        return (
            f"A bar is what a word multiplies its class’s odds by{alone}. "
            "Rare words, names and numbers are not shown."
        )


def word_picture(model: Model, index: int, tally: Tally, privacy: Privacy) -> WordPicture | None:
    """None where no word that may be shown points to a class."""
    shown, words = estimate(model, index, tally, None), model.term(index).shape()
    if not (isinstance(shown, Wording) and isinstance(words, Words)):
        return None
    allowed, classes = (
        privacy.shown_words(model.training, index, words),
        privacy.shown_classes(model.training),
    )
    divisor = usual_divisor(words, model.training.table.attributes[index])
    telling = [
        own.shared_by(words, at, CROWD if classes[at] else np.inf)
        for at, own in enumerate(
            telling_words(words, TELLING_WORDS, readable(words, allowed), divisor=divisor)
        )
    ]
    made = WordPicture(
        replace(shown, telling=telling, weights=shown.weights * classes, columns=()),
        allowed,
        words.reading.length_power > 0,
    )
    return None if made.is_empty else made


def readable(words: Words, allowed: Bools) -> Bools:
    """Those of the allowed words that speak to an audience. “£” may, but a pair such as “& gt” does not."""
    halved = pl.Series(words.texts, dtype=pl.String).str.contains(f"^{MARK}+ | {MARK}+$")
    return np.where(halved.to_numpy(), False, allowed)
