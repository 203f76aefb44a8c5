"""A prediction set out as a textbook would: the prior, each likelihood, their product, and its share.

Every result is the model's own figure. The working beside it is each term's own.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from nbgui.core.arrays import Ints
from nbgui.core.bayes.description import Working
from nbgui.core.bayes.options import Prior
from nbgui.core.bayes.prior import prior_counts
from nbgui.core.bayes.veto import is_zero
from nbgui.core.formatting import amount, counted, fixed, number
from nbgui.core.insight.explain import Explanation
from nbgui.core.insight.message import Message
from nbgui.core.reports.explanation import facts, from_log
from nbgui.core.reports.message import word_title

# A product of more factors than this is not written out.
_WRITTEN_FACTORS = 6
_LONGEST_TEXT = 200


@dataclass(frozen=True, eq=False)
class Arithmetic:
    """Each method takes a class's index, and does the work for that one figure only.

    A term is one line. A text goes on with a line for each known word, and one for all that are skipped.
    """

    explanation: Explanation

    @property
    def line_count(self) -> int:
        return int(self._starts[-1])

    def prior(self, of_class: int) -> Working:
        model = self.explanation.model
        own, total = amount(model.class_weights[of_class]), amount(model.class_weights.sum())
        counts = prior_counts(model.class_weights, model.options)
        if not counts[of_class]:
            return Working(from_log(model.log_priors[of_class]), note="the class has no rows")
        classes = amount(int(np.count_nonzero(counts)))
        above, below = {
            Prior.SMOOTHED: (f"{own}+1", f"{total}+{classes}"),
            Prior.OBSERVED: (own, total),
            Prior.UNIFORM: ("1", classes),
        }[model.options.prior]
        note = ""
        if offset := np.broadcast_to(model.offsets, counts.shape)[of_class]:
            above, note = f"{above} × {from_log(offset)}", "with Auto’s offset"
        return Working(from_log(model.log_priors[of_class]), above, below, note)

    def condition(self, line: int) -> str:
        """Such as "outlook = sunny", with the bin or the stand-in that the model uses."""
        at, message, word = self._locate(line)
        if message and word == len(message.firsts):
            return counted(message.skipped, "other word")
        if message and word >= 0:
            return word_title(message.word(word))
        model, columns = self.explanation.model, self.explanation.terms[at]
        values = zip(columns, self.explanation.values(columns), strict=True)
        taken = [
            model.terms[columns].taken_as(model.training.table.attributes[i], value) for i, value in values
        ]
        return ", ".join(filter(None, [facts(self.explanation, columns, " = ", _LONGEST_TEXT), *taken]))

    def is_pair(self, line: int) -> bool:
        return len(self.explanation.terms[self._locate(line)[0]]) > 1

    def factor(self, line: int, of_class: int) -> Working:
        """One line's likelihood, as it enters the product."""
        at, message, word = self._locate(line)
        columns = self.explanation.terms[at]
        term = self.explanation.model.terms[columns]
        if message:
            return _word_factor(message, word, of_class, term.weight)
        if columns[0] in self.explanation.messages:
            return Working("1", note="skipped" if term.weight else "it counts for nothing")
        if (working := term.working(of_class, *self.explanation.values(columns))) is None:
            return Working("1", note="skipped")
        if term.weight == 0:
            return Working("1", note="it counts for nothing")
        result = from_log(self.explanation.evidence[at, of_class])
        if is_zero(self.explanation.evidence[at])[of_class]:
            return replace(working, result=result, note="vetoes this class")
        is_density = bool(working.above) and not working.below
        if is_density and self.explanation.model.options.is_textbook:
            result += _as_in_books(self.explanation.evidence[at, of_class])
        return replace(working, result=result, power=number(term.weight) if term.weight != 1 else "")

    def product(self, of_class: int) -> Working:
        logs = [self.explanation.model.log_priors[of_class]]
        for at in self._used[:_WRITTEN_FACTORS]:
            message = self._by_word.get(at)
            own = message.evidence[of_class] if message else self.explanation.evidence[at, [of_class]]
            logs.extend(own[:_WRITTEN_FACTORS])
        result = self._product_text(self.explanation.scores[of_class])
        if not 1 < len(logs) <= _WRITTEN_FACTORS:
            return Working(result)
        texts = [from_log(log) for log in logs]
        return Working(result, " × ".join(f"({text})" if "×" in text else text for text in texts))

    def probability(self, of_class: int) -> Working:
        scores = self.explanation.scores
        total = float(np.logaddexp.reduce(scores))
        if self.explanation.ruled_out.all():
            return Working("undefined", "0", "0", "every class is vetoed")
        terms = scores if len(scores) == 2 else [total]
        probability = self.explanation.probabilities[of_class]
        result = number(probability) if probability > 1e-4 else from_log(scores[of_class] - total)
        return Working(
            result, self._product_text(scores[of_class]), " + ".join(map(self._product_text, terms))
        )

    def _product_text(self, log: float) -> str:
        """Where one product needs a power of ten, all have one, so that they compare at a glance."""
        tiny = (self.explanation.scores[~self.explanation.ruled_out] < math.log(1e-4)).any()
        return from_log(log, plain_from=-1 if tiny else -4)

    @cached_property
    def _used(self) -> list[int]:
        return list(np.flatnonzero(self.explanation.evidence.any(axis=1)))

    @cached_property
    def _by_word(self) -> dict[int, Message]:
        """By term, the texts that have a word that counts."""
        terms, messages = self.explanation.terms, self.explanation.messages
        return {terms.index((index,)): read for index, read in messages.items() if read.evidence.any()}

    @cached_property
    def _starts(self) -> Ints:
        """Each term's first line, and last the number of lines."""
        sizes = np.ones(len(self.explanation.terms), int)
        for at, message in self._by_word.items():
            sizes[at] += len(message.firsts) + (message.skipped > 0)
        return np.append(0, sizes.cumsum())

    def _locate(self, line: int) -> tuple[int, Message | None, int]:
        """A line's term, its text if that is told word by word, and which word. The text's heading is -1."""
        at = int(self._starts.searchsorted(line, "right")) - 1
        return at, self._by_word.get(at), line - int(self._starts[at]) - 1


def _as_in_books(log_density: float) -> str:
    """They print four decimals, by which a marker knows the figure."""
    if not math.log(1e-3) <= log_density < math.log(0.1):
        return ""
    return f" ≈ {fixed(math.exp(log_density), 4)}"


def _word_factor(message: Message, word: int, of_class: int, weight: float) -> Working:
    divisor, once = message.tokens.divisor, message.vocabulary.reading.presence
    if word < 0:
        power = f"{number(weight)} (weight)" if weight != 1 else "1"
        power += f" ÷ {number(divisor)} (length)" * (divisor != 1)
        heading = "A repeated word counts once" if once else "Word by word"
        return Working(heading, note="" if power == "1" else f"power {power}")
    if word == len(message.firsts):
        return Working("1", note="not learned, so skipped")
    working = message.vocabulary.working(of_class, int(message.tokens.places[message.firsts[word]]))
    exponent = (1 if once else int(message.times[word])) * weight / divisor * float(working.power or 1)
    result = from_log(message.evidence[of_class, word])
    note = f"a pair counts {working.power}" if working.power else ""
    return replace(working, result=result, power=number(exponent) if exponent != 1 else "", note=note)
