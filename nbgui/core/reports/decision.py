"""A decision rule in words."""

from collections.abc import Sequence

from nbgui.core.bayes.decision import NEVER, Rule
from nbgui.core.formatting import amount, counted, listed
from nbgui.core.short_names import quoted_among

TUNED = "The threshold was chosen on tested rows, so new rows may fare worse."
_MOST_COSTS_NAMED = 3


def threshold_text(chance: float) -> str:
    """Chances crowd near 0 and 1, so a threshold there needs its digits."""
    return "never" if chance == NEVER else f"{100 * chance:.{14 if chance > 0.99 else 4}g}%"


def rule_name(rule: Rule, labels: Sequence[str]) -> str:
    """A few words, such as "“bad” from 20%"."""
    if (threshold := rule.threshold) is not None:
        name = quoted_among(labels, threshold.of_class, 20)
        return (
            f"never {name}"
            if threshold.chance == NEVER
            else f"{name} from {threshold_text(threshold.chance)}"
        )
    if len(rule.costs) == 1 and len(labels) == 2:
        ((actual, _, cost),) = rule.costs
        return f"a missed {quoted_among(labels, actual, 20)} costs {amount(cost)}"
    return f"least cost ({counted(len(rule.costs), 'cost')} set)" if rule.costs else "likeliest class"


def rule_sentence(rule: Rule, labels: Sequence[str]) -> str:
    """How the answer is chosen, and what mistakes cost. Empty for the likeliest class."""
    if rule.is_likeliest:
        return ""
    if (threshold := rule.threshold) is None:
        dearest, costs = max(rule.costs, key=lambda entry: entry[2])[0], costs_in_words(rule, labels)
        if (needed := rule.chance_needed(dearest, len(labels))) and needed < 1:
            name, chance = quoted_among(labels, dearest), f"{100 * needed:.{6 if needed > 0.99 else 3}g}%"
            return f"The rule is to answer {name} from a chance of {chance}, as {costs}."
        return f"The rule is to give the answer with the least expected cost: {costs}."
    name, chance = quoted_among(labels, threshold.of_class), threshold_text(threshold.chance)
    how = (
        f"never to answer {name}"
        if threshold.chance == NEVER
        else f"to answer {name} from a chance of {chance}"
    )
    return f"The rule is {how}{'; ' + costs_in_words(rule, labels) if rule.costs else ''}."


def mistake_words(labels: Sequence[str], actual: int, answer: int, most: int = 40) -> str:
    return f"answering {quoted_among(labels, answer, most)} when it is {quoted_among(labels, actual, most)}"


def costs_in_words(rule: Rule, labels: Sequence[str]) -> str:
    dearest = sorted(rule.costs, key=lambda entry: -entry[2])
    named = [
        f"{mistake_words(labels, actual, answer)} costs {amount(cost)}"
        for actual, answer, cost in dearest[:_MOST_COSTS_NAMED]
    ]
    if more := len(dearest) - len(named):
        named.append(f"{counted(more, 'further cost is', 'further costs are')} set")
    if others := len(labels) * (len(labels) - 1) - len(dearest):
        named.append("the other mistake costs 1" if others == 1 else "any other mistake costs 1")
    return listed(named)
