"""Settings in a few words."""

from nbgui.core.bayes.options import ModelOptions, Prior
from nbgui.core.bayes.registry import chosen_settings, family_named
from nbgui.core.evaluation.plan import Method, Plan
from nbgui.core.formatting import counted, number

PRIOR_WORDS = {
    Prior.SMOOTHED: "smoothed prior",
    Prior.OBSERVED: "observed prior",
    Prior.UNIFORM: "uniform prior",
}


def option_words(options: ModelOptions) -> list[str]:
    """The estimator, and then whatever differs from the defaults."""
    used, options = chosen_settings(options), options.in_force()
    words = {
        "Auto" if options.is_auto else family_named(options.numeric).title: True,
        counted(len(options.fixed), "exception"): bool(options.fixed),
        PRIOR_WORDS[options.prior]: options.prior is not Prior.SMOOTHED and not options.is_auto,
        f"smoothing {number(options.smoothing)}": options.smoothing != 1,
        f"bandwidth {number(options.bandwidth)}": options.bandwidth != 1 and "bandwidth" in used,
        "unrounded": not options.round_to_precision and "round_to_precision" in used,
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
