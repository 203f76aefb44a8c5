"""Explanations and dependences in plain words."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from nbgui.core.arrays import Bools, Floats
from nbgui.core.bayes.decision import NEVER
from nbgui.core.bayes.term import Columns
from nbgui.core.bayes.veto import is_zero
from nbgui.core.data.labels import spoken_labels, value_text
from nbgui.core.formatting import counted, listed, number, percent, quoted, short
from nbgui.core.insight.dependence import STRONG, Dependence
from nbgui.core.insight.explain import NO_EVIDENCE, Contrast, Explanation
from nbgui.core.insight.message import Message
from nbgui.core.reports.decision import threshold_text
from nbgui.core.reports.message import WORTH_NAMING, in_text, strongest_words

_SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
# The named reasons are the main ones when they make up this share of all that speaks for the class.
_MAIN_SHARE = 0.4
_LONGEST_NAME = 40
_FEW_ROWS = 50


def chance(probability: float, certain: bool = False) -> str:
    """It reads 0% or 100% only where the model can be `certain`, as it is after a veto."""
    if certain and probability in (0, 1):
        return percent(probability, 0)
    if probability > 0.9995:
        return "> 99.9%"
    return "< 0.1%" if probability < 0.0005 else percent(probability)


def exact_chance(chances: Floats, ruled_out: Bools, of_class: int) -> str:
    """Of one class. It reads 0% or 100% only where classes are ruled out."""
    return chance(chances[of_class], bool(ruled_out[of_class] or ruled_out.sum() >= len(chances) - 1))


def chance_list(explanation: Explanation, most: int) -> list[tuple[int | None, str, str]]:
    """(class, name, chance) of the answer, the likeliest others and all the rest. They add up to 100%."""
    names, ranked = class_names(explanation), explanation.ranked
    alone, rest = np.split(ranked, [len(ranked) if most + 1 >= len(ranked) else most])
    groups = [*alone[:, None], *[rest] * bool(len(rest))]
    shares = np.array([explanation.probabilities[group].sum() for group in groups])
    zeros = np.array([explanation.ruled_out[group].all() for group in groups])
    thousandths = np.rint(1000 * shares)
    # The figures that rounding moved most make up for it. The answer's own stays as it is everywhere else.
    gap = 1000 - thousandths.sum()
    moved = np.argsort(np.sign(gap) * (thousandths - 1000 * shares)[1:], kind="stable")[: int(abs(gap))]
    shares[moved + 1] = (thousandths[moved + 1] + np.sign(gap)) / 1000
    lines: list[tuple[int | None, str]] = [(at, names[at]) for at in alone.tolist()]
    lines += [(None, f"{len(rest):,} others")] * bool(len(rest))
    return [(*line, exact_chance(shares, zeros, at)) for at, line in enumerate(lines)]


def class_names(explanation: Explanation) -> tuple[str, ...]:
    return spoken_labels(explanation.model.training.class_attribute)


def from_log(log: float, digits: int = 4, plain_from: int = -4) -> str:
    """The number with this natural logarithm, also where no float could hold it.

    Below 10 to the power `plain_from`, it is written with a power of ten.
    """
    power = -math.inf if is_zero(np.asarray(log)) else log / math.log(10)
    if plain_from <= power < 6 or math.isinf(power):
        return number(math.exp(log), digits)
    if abs(power) > 1e9:
        return "almost 0" if power < 0 else "almost ∞"
    whole = math.floor(power)
    front, _, carry = f"{10 ** (power - whole):.{digits - 1}e}".partition("e")
    tens = "10" + str(whole + int(carry)).translate(_SUPERSCRIPT)
    return tens if float(front) == 1 else f"{float(front):g} × {tens}"


def times(push: float) -> str:
    """What a push does to the odds."""
    strength = abs(push)
    return ("× " if push > -NO_EVIDENCE else "÷ ") + from_log(
        strength, 1 if strength >= math.log(1e6) else 3 if strength < 0.2 else 2
    )


def fact(explanation: Explanation, index: int) -> tuple[str, str]:
    """An attribute's name, and its value in the case."""
    attribute, value = explanation.model.training.table.attributes[index], explanation.case.get(index)
    return attribute.name, "unknown" if value is None else value_text(attribute, value)


def facts(explanation: Explanation, columns: Columns, link: str, most: int | None = None) -> str:
    """A term's attributes with their values, each cut short at `most` letters."""
    return " and ".join(
        link.join(short(text, most or len(text)) for text in fact(explanation, i)) for i in columns
    )


def explanation_sentence(explanation: Explanation) -> str:
    """Why the answer is what it is: first the rule's part, if that overrules the chances."""
    if explanation.predicted == explanation.likeliest:
        return _why_likeliest(explanation, "The model says")
    return f"{_why_overruled(explanation)} {_why_likeliest(explanation, 'The chances favour')}"


def _why_overruled(explanation: Explanation) -> str:
    answer, likeliest, chances = explanation.predicted, explanation.likeliest, explanation.probabilities
    names, threshold = [quoted(name) for name in class_names(explanation)], explanation.rule.threshold
    if threshold is None or threshold.of_class not in (answer, likeliest):
        costs = explanation.rule.expected_costs(chances[:, None])[[answer, likeliest], 0]
        digits = next((n for n in range(2, 6) if number(costs[0], n) != number(costs[1], n)), 2)
        ours, theirs = (number(max(cost, 0), digits) for cost in costs.round(12))
        why = f"its expected cost is {ours}, against {theirs} for {names[likeliest]}"
    elif threshold.chance == NEVER:
        why = f"the rule never answers {names[likeliest]}"
    elif threshold.of_class == answer:
        why = f"its chance reaches the threshold of {threshold_text(threshold.chance)}"
    else:
        why = f"{names[likeliest]} falls short of its threshold of {threshold_text(threshold.chance)}"
    return f"The answer is {names[answer]}, because {why}."


def _why_ruled_out(explanation: Explanation, of_class: int) -> str:
    first, *others = explanation.vetoes(of_class)
    more = f" (nor {'do' if others[1:] else 'does'} {counted(len(others), 'other value')})" * bool(others)
    name = quoted(class_names(explanation)[of_class])
    return f"{facts(explanation, first, ' = ', _LONGEST_NAME)} never occurs in {name}{more}"


def _why_likeliest(explanation: Explanation, says: str) -> str:
    contrast = explanation.contrast(explanation.likeliest, most=2)
    ours, theirs = (quoted(class_names(explanation)[at]) for at in (contrast.favoured, contrast.rival))
    answer = f"{says} {ours}"
    if contrast.favoured in contrast.vetoes:
        return (
            "A count of 0 vetoes every class, so all products are 0 and there is no answer by hand. "
            "The classes with the fewest zeros share the chance. Laplace smoothing avoids this."
        )
    if contrast.vetoes:
        why = f"{answer}, because {_why_ruled_out(explanation, contrast.rival)}. A count of 0 vetoes"
        others = np.count_nonzero(is_zero(explanation.evidence).any(axis=0)) - 1
        return f"{why} that class{f' and {others:,} more' * bool(others)}, whatever else is known."
    if contrast.total < NO_EVIDENCE:
        first = ", so the model says the one that comes first" * explanation.rule.is_likeliest
        return f"{ours} and {theirs} are equally likely{first}."
    if (np.ptp(explanation.evidence, axis=1) <= NO_EVIDENCE).all():
        return f"{answer}, the commonest class, because {_why_no_evidence(explanation)}."
    pushes = explanation.pushes(contrast.favoured, contrast.rival)
    reasons = [*_reasons(explanation, contrast, pushes, theirs)]
    commoner = f"that class is commoner than {theirs}" if contrast.prior > 0 else f"{theirs} is commoner"
    named = sorted([*reasons, (contrast.prior, commoner)], key=lambda reason: -reason[0])
    strongest = named[0][0]
    because = [reason for reason in named[:2] if reason[0] >= WORTH_NAMING * strongest]
    main = sum(push for push, _ in because) >= _MAIN_SHARE * (pushes.clip(0).sum() + max(contrast.prior, 0))
    told = [words for _, words in because]
    if explanation.messages:
        link, told = (", mainly because" if main else ", partly because"), [", and because ".join(told)]
    else:
        link = ", mainly because" if main else " for many reasons, above all that"
    doubt = f", even though {named[-1][1]}" if -named[-1][0] >= WORTH_NAMING * strongest else ""
    vetoed = np.flatnonzero(is_zero(explanation.evidence).any(axis=0))
    names = listed([quoted(class_names(explanation)[at]) for at in vetoed], 2)
    return f"{answer}{link} {listed(told)}{doubt}." + f" A count of 0 vetoes {names}." * bool(names)


def _why_no_evidence(explanation: Explanation) -> str:
    if not explanation.case:
        return "nothing is known about this case"
    messages = explanation.messages.values()
    unread = len(messages) == len(explanation.case) and not any(len(read.firsts) for read in messages)
    return "it knows none of these words" if unread else "the values tell it nothing"


def _reasons(
    explanation: Explanation, contrast: Contrast, pushes: Floats, theirs: str
) -> Iterator[tuple[float, str]]:
    """Pushes, with words that follow "because" or, for those below 0, "even though"."""
    # Only the strongest on either side can be named, and wording thousands would stall the window.
    order = np.argsort(-pushes, kind="stable").tolist()
    texts = [explanation.terms.index((index,)) for index in explanation.messages]
    for at in dict.fromkeys([*order[:2], *order[-1:], *texts]):
        columns, push = explanation.terms[at], float(pushes[at])
        if (message := explanation.messages.get(columns[0])) is None:
            if abs(push) > NO_EVIDENCE:
                said = facts(explanation, columns, " is ", _LONGEST_NAME)
                yield push, said if push > 0 else f"{said}, which points to {theirs}"
            continue
        if push > NO_EVIDENCE:
            named, share = strongest_words(message, contrast.favoured, contrast.rival)
            many = "" if share >= _MAIN_SHARE else "many words, above all "
            yield push, f"of {many}{in_text(explanation, message.index, named)}"
        if named := strongest_words(message, contrast.rival, contrast.favoured, 1)[0]:
            against = min(push, float(message.pushes(contrast.favoured, contrast.rival).min()))
            yield against, f"{in_text(explanation, message.index, named)} points to {theirs}"


def push_words(push: float, favoured: str, rival: str) -> str:
    """Such as "× 3 for “spam”"."""
    if abs(push) < NO_EVIDENCE:
        return "no evidence either way"
    return f"× {from_log(abs(push), 3)} for {quoted(favoured if push > 0 else rival)}"


def piece_sentence(message: Message, piece: int, favoured: int, rival: int, labels: Sequence[str]) -> str:
    """The evidence of one stretch of a text, and on further lines that of the pairs that it is in."""
    start, end = message.pieces[piece]
    written, known = quoted(message.text[start:end]), message.known_in(piece)
    if not known:
        return f"{written} is not among the model’s words, so it is skipped."
    pushes, sides = message.token_pushes(favoured, rival), (labels[favoured], labels[rival])
    lines = []
    for token in known:
        place = message.tokens.places[token]
        repeats = (
            np.count_nonzero(message.tokens.places == place) if message.vocabulary.reading.presence else 1
        )
        once = f", counted once for all {repeats:,}" if repeats > 1 else ""
        lines.append(
            f"{quoted(message.spelled(token))}: {push_words(pushes[token] * repeats, *sides)}{once} "
            f"(learned from {counted(int(message.vocabulary.rows[place]), 'row')})"
        )
    if message.is_pair(known[-1]):
        lines.append("Each half of a pair is shaded by half of its evidence.")
    return "\n".join(lines)


def dependence_sentence(found: Dependence, weighed: bool) -> str:
    """Names the worst pairs. Their evidence is `weighed` by Auto."""
    names = {index: quoted(found.training.table.attributes[index].name) for index in found.indices}
    twice = found.counted_twice()
    if len(found.indices) < 2:
        return "With fewer than two attributes, no evidence can be counted twice."
    if not twice:
        whole = len(found.indices) == len(found.training.pairable)
        among = "" if whole else f" among the {len(found.indices)} most useful"
        few = f" With {counted(found.rows, 'row')}, little could show." if found.rows < _FEW_ROWS else ""
        return (
            f"No two {'useful ' * bool(found.idle)}attributes{among} clearly go together within a class, "
            f"so there is no sign of evidence counted twice.{few}"
        )
    first, *others = (f"{names[a]} and {names[b]}" for a, b, _ in twice)
    if weighed:
        more = (
            f", as do {counted(len(others), 'more pair')}"
            if others[1:]
            else "".join(f", as do {o}" for o in others)
        )
        return f"{first} go together within each class{more}. Auto’s weights keep that from counting twice."
    sentence = f"{first} go together within each class, so the model counts much of their evidence twice."
    if len(others) > 1:
        return f"{sentence} So do {others[0]}, and {counted(len(others) - 1, 'more pair')}."
    return f"{sentence} So do {others[0]}." if others else sentence


def strength_word(strength: float) -> str:
    words = ((0.8, "very strong"), (STRONG, "strong"), (0.3, "moderate"), (0.1, "weak"))
    return next((word for least, word in words if strength >= least), "none found")
