"""Settings in a few words, and the names of results."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce

from nbgui.core.bayes.options import TEXTBOOK, ModelOptions, Prior
from nbgui.core.bayes.registry import chosen_settings, family_named
from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.data.labels import spoken_labels
from nbgui.core.evaluation.compare import is_of_results
from nbgui.core.evaluation.plan import Method, Plan
from nbgui.core.evaluation.runs import Run, Setup
from nbgui.core.formatting import counted, listed, number, short
from nbgui.core.reports.decision import rule_name
from nbgui.core.steps.base import Step
from nbgui.core.steps.columns import LeaveOut
from nbgui.core.steps.prepare import Prepared

PARTING = " · "
# A name spells out so many differences of one kind, and counts the rest.
_MOST_NAMED = 2
PRIOR_WORDS = {
    Prior.SMOOTHED: "smoothed prior",
    Prior.OBSERVED: "observed prior",
    Prior.UNIFORM: "uniform prior",
}


def run_title(run: Run) -> str:
    """Its name and its rule, which can change after it is named."""
    return run.name if is_of_results(run.outcome) else PARTING.join([run.name, *_rule_words(run.setup)])


def run_name(model: Sequence[str], setup: Setup, earlier: Sequence[Run]) -> str:
    """The model and the test, how the data differs from that of the result before, and then any options."""
    own = (run.setup for run in earlier if not (is_of_results(run.outcome) or run.setup.plan.predicting))
    before = next((other for other in own if other.source is setup.source), None)
    return PARTING.join([model[0], *plan_words(setup.plan), *_differences(setup, before), *model[1:]])


def contrasting_names(runs: Sequence[Run]) -> list[str]:
    """For single tests side by side: a name that the user gave, or else what each has that not all have."""
    steps = [_Steps.of(run.setup.prepared) for run in runs]
    shared, rules_differ = reduce(_Steps.shared_with, steps), len({run.setup.rule for run in runs}) > 1
    names, seen = [], Counter[str]()
    for run, own in zip(runs, steps, strict=True):
        model, *options = model_words(run.setup.options, run.setup.prepared.training)
        parts = [run.name]
        if run.name.startswith(PARTING.join([model, *plan_words(run.setup.plan)])):
            parts = [model, *own.changes_from(shared), *options]
        name = PARTING.join(parts + _rule_words(run.setup) * rules_differ)
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return names


def _rule_words(setup: Setup) -> list[str]:
    labels = spoken_labels(setup.prepared.training.class_attribute)
    return [] if setup.rule.is_likeliest else [rule_name(setup.rule, labels)]


def _differences(setup: Setup, before: Setup | None) -> list[str]:
    now, then = setup.prepared, before and before.prepared
    words = []
    if then and not now.training.has_class_of(then.training):
        words.append(f"predicting {short(now.training.class_attribute.name, 30)}")
    if (file := setup.tested_file) and file.path and file is not (before and before.tested_file):
        words.append(short(file.path.name, 30))
    words += _Steps.of(now).changes_from(_Steps.of(then) if then else _Steps({}, {}))
    return words or ["same steps"] * bool(now.applied)


@dataclass(frozen=True)
class _Steps:
    # Names by index. One step holds them all, so it is they that are compared.
    left_out: dict[int, str]
    # Every other step, with its description.
    others: dict[Step, str]

    @classmethod
    def of(cls, prepared: Prepared) -> "_Steps":
        out = [
            index for step, _ in prepared.applied if isinstance(step, LeaveOut) for index in step.attributes
        ]
        others = {step: text for step, text in prepared.applied if not isinstance(step, LeaveOut)}
        return cls({index: prepared.table.attributes[index].name for index in out}, others)

    def shared_with(self, other: "_Steps") -> "_Steps":
        return _Steps(
            {index: name for index, name in self.left_out.items() if index in other.left_out},
            {step: text for step, text in self.others.items() if step in other.others},
        )

    def changes_from(self, old: "_Steps") -> list[str]:
        words = []
        for ours, theirs, form in ((self, old, "without {}"), (old, self, "with {} again")):
            if names := [short(name, 30) for at, name in ours.left_out.items() if at not in theirs.left_out]:
                words.append(
                    form.format(listed(names) if len(names) <= 3 else counted(len(names), "attribute"))
                )
        added = [step for step in self.others if step not in old.others]
        # A step that gave way to another of its kind, as one set of cuts does to the next, needs no word.
        gone = [step for step in old.others if step not in self.others and type(step) not in map(type, added)]
        words += _counted_off([self.others[step] for step in added], "")
        return words + _counted_off([old.others[step] for step in gone], "undone: ")


def _counted_off(steps: list[str], opening: str) -> list[str]:
    """The last come first, since they are what was just tried."""
    texts = [opening + short(text[0].lower() + text[1:], 80) for text in reversed(steps)]
    rest = len(texts) - _MOST_NAMED
    return texts[:_MOST_NAMED] + [opening + counted(rest, "more step")] * (rest > 0)


def model_words(options: ModelOptions, training: TrainingData) -> list[str]:
    """As option_words, with what the data adds: whether numbers matter, and which attributes are excepted."""
    options, attributes = options.in_force(), training.table.attributes
    own = [
        f"{short(attributes[i].name, 30)}: {family_named(key).title.lower()}" for i, key in options.overrides
    ]
    own += [f"{short(attributes[i].name, 30)} weighs {number(weight)}" for i, weight in options.weights]
    if len(own) > _MOST_NAMED:
        own = []
    model, *rest = option_words(replace(options, overrides=(), weights=()) if own else options)
    return [model if training.has_numbers else options.model.label, *own, *rest]


def option_words(options: ModelOptions) -> list[str]:
    """The model, and then whatever differs from its defaults."""
    used, options = chosen_settings(options), options.in_force()
    usual, model = TEXTBOOK if options.is_textbook else ModelOptions(), family_named(options.numeric).title
    if options.is_auto or options.is_textbook:
        model = options.model.label + f" {model.lower()}" * (options.numeric != usual.numeric)
    rounding = "rounded" if options.round_to_precision else "unrounded"
    words = {
        model: True,
        counted(len(options.fixed), "exception"): bool(options.fixed),
        PRIOR_WORDS[options.prior]: options.prior is not usual.prior and not options.is_auto,
        f"smoothing {number(options.smoothing)}": options.smoothing != usual.smoothing,
        f"bandwidth {number(options.bandwidth)}": options.bandwidth != 1 and "bandwidth" in used,
        rounding: options.round_to_precision != usual.round_to_precision and "round_to_precision" in used,
        "exactly as Weka": options.weka_rounding,
    }
    return [word for word, applies in words.items() if applies]


def plan_words(plan: Plan) -> list[str]:
    """The kind of test, and the seed if it matters and is not the default."""
    seed = [f"seed {plan.seed}"] if plan.seed != 1 else []
    match plan.method:
        case Method.CROSS_VALIDATION if plan.leave_one_out:
            return ["leave-one-out"]
        case Method.CROSS_VALIDATION:
            return [f"{plan.repeats} × " * (plan.repeats > 1) + f"{plan.folds}-fold", *seed]
        case Method.SPLIT:
            return [f"{plan.percent:g}% split", *(seed if plan.shuffle else ["in order"])]
        case _:
            return ["test file" if plan.method is Method.TEST_FILE else "training set"]


def plan_in_full(plan: Plan) -> str:
    match plan.method:
        case Method.CROSS_VALIDATION if plan.leave_one_out:
            return "leave-one-out cross-validation"
        case Method.CROSS_VALIDATION:
            repeated = f", repeated {plan.repeats} times" * (plan.repeats > 1)
            return f"{plan.folds}-fold cross-validation{repeated}, seed {plan.seed}"
        case Method.SPLIT:
            order = f"shuffled with seed {plan.seed}" if plan.shuffle else "in the file’s order"
            return f"train on {plan.percent:g}% and test on the rest, {order}"
        case Method.TRAINING_SET:
            return "test on the training rows"
        case Method.TEST_FILE:
            return "test on a supplied file"
