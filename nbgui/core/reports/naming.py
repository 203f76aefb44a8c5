"""Settings in a few words, and the names of results."""

from collections.abc import Sequence
from dataclasses import replace

from nbgui.core.bayes.options import TEXTBOOK, ModelOptions, Prior
from nbgui.core.bayes.registry import chosen_settings, family_named
from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.data.labels import spoken_labels
from nbgui.core.evaluation.compare import Comparison
from nbgui.core.evaluation.plan import Method, Plan
from nbgui.core.evaluation.runs import Run, Setup
from nbgui.core.formatting import counted, number, short
from nbgui.core.reports.decision import rule_name
from nbgui.core.steps.base import names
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
    if run.setup.rule.is_likeliest or (isinstance(run.outcome, Comparison) and not run.outcome.of_estimators):
        return run.name
    labels = spoken_labels(run.setup.prepared.training.class_attribute)
    return PARTING.join([run.name, rule_name(run.setup.rule, labels)])


def run_name(model: Sequence[str], setup: Setup, before: Setup | None) -> str:
    """The model and the test, how the data differs from that of the result before, and then any options."""
    return PARTING.join([model[0], *plan_words(setup.plan), *_differences(setup, before), *model[1:]])


def _differences(setup: Setup, before: Setup | None) -> list[str]:
    now, then = setup.prepared, before.prepared if before and before.source is setup.source else None
    words = []
    if then and then.training.target != now.training.target:
        words.append(f"predicting {short(now.training.class_attribute.name, 30)}")
    if (file := setup.tested_file) and file.path and file is not (before and before.tested_file):
        words.append(short(file.path.name, 30))
    out, was_out = _left_out(now), _left_out(then)
    for indices, table, form in ((out, now, "without {}"), (was_out, then, "with {} again")):
        others = was_out if indices is out else out
        if table and (own := tuple(index for name, index in indices.items() if name not in others)):
            words.append(short(form.format(names(table.table, own))))
    steps, old_steps = _other_steps(now), _other_steps(then)
    added = [step for step in steps if step not in old_steps]
    words += _counted_off(added, "more step")
    # A step that gave way to another of its kind, as one set of cuts does to the next, needs no word.
    kinds = {kind for kind, _ in added}
    gone = [
        (kind, f"no “{text}”") for kind, text in old_steps if (kind, text) not in steps and kind not in kinds
    ]
    words += _counted_off(gone, "other step gone", "other steps gone")
    return words or ["same steps"] * bool(now.applied)


def _left_out(prepared: Prepared | None) -> dict[str, int]:
    steps = [step for step, _ in prepared.applied if isinstance(step, LeaveOut)] if prepared else []
    return {prepared.table.attributes[i].name: i for step in steps for i in step.attributes if prepared}


def _other_steps(prepared: Prepared | None) -> list[tuple[type, str]]:
    applied = prepared.applied if prepared else []
    return [(type(step), short(text, 80)) for step, text in applied if not isinstance(step, LeaveOut)]


def _counted_off(steps: list[tuple[type, str]], noun: str, plural: str | None = None) -> list[str]:
    """The last come first, since they are what was just tried."""
    texts = [text[0].lower() + text[1:] for _, text in reversed(steps)]
    rest = len(texts) - _MOST_NAMED
    return texts[:_MOST_NAMED] + [counted(rest, noun, plural)] * (rest > 0)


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
