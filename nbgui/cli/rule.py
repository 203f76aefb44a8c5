"""The arguments that set a decision rule."""

import argparse
from dataclasses import replace

from nbgui.core.bayes.decision import LIKELIEST, Rule, Threshold
from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.errors import UserError
from nbgui.core.formatting import listed, quoted


def add_rule_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("decision rule (the likeliest class)").add_argument
    add(
        "--cost",
        action="append",
        nargs=3,
        default=[],
        metavar=("ACTUAL", "PREDICTED", "N"),
        help="what this mistake costs; others cost 1, and the answer is the cheapest on average",
    )
    add(
        "--threshold",
        nargs=2,
        metavar=("CLASS", "CHANCE"),
        help="answer CLASS from this chance up, as 0.2 or 20%%",
    )


def read_rule(args: argparse.Namespace, stored: Rule | None, training: TrainingData) -> Rule:
    """A rule that is given takes the place of a project's."""
    if not (args.cost or args.threshold):
        return stored or LIKELIEST
    rule = LIKELIEST
    for actual, answer, cost in args.cost:
        classes = (_class(training, name, "--cost") for name in (actual, answer))
        rule = rule.costing(next(classes), next(classes), _number(cost, "--cost"))
    if args.threshold:
        name, typed = args.threshold
        chance = _number(typed.removesuffix("%"), "--threshold") / (100 if typed.endswith("%") else 1)
        if not 0 <= chance <= 1:
            raise UserError(
                f"Give --threshold a chance from 0 to 1, or from 0% to 100%, not {quoted(typed)}."
            )
        rule = replace(rule, threshold=Threshold(_class(training, name, "--threshold"), chance))
    return rule


def _class(training: TrainingData, name: str, option: str) -> int:
    if name not in (labels := training.class_labels):
        choices = listed([quoted(label) for label in labels], 12, "or")
        raise UserError(f"There is no class {quoted(name)}. Give {option} {choices}.")
    return labels.index(name)


def _number(typed: str, option: str) -> float:
    try:
        return float(typed)
    except ValueError:
        raise UserError(f"{option} ends in a number, not {quoted(typed)}.") from None
