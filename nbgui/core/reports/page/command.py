"""The command line that repeats a run, where there is one."""

import re
from dataclasses import replace

from nbgui.core.bayes.decision import NEVER, Rule
from nbgui.core.bayes.options import TEXTBOOK, ModelOptions
from nbgui.core.evaluation.plan import Method
from nbgui.core.evaluation.runs import Setup
from nbgui.core.io.source import NO_HEADER, SEPARATORS, ReadOptions, Source
from nbgui.core.shell_words import shell_word
from nbgui.core.steps.conversions import ReadAsWords
from nbgui.core.steps.learned import KeepMostUseful

_LONGEST = 1_000
_SHARED_READING = ("encoding", "separator", "decimal", "header_row", "day_first")


def has_command(setup: Setup) -> bool:
    """Whether a command that can be typed gives exactly this run."""
    source, test = setup.source, setup.tested_file
    has_steps = not all(isinstance(step, ReadAsWords | KeepMostUseful) for step, _ in setup.prepared.applied)
    if source.path is None or has_steps or setup.options.in_force().fixed:
        return False
    if not _can_be_typed(setup.rule, setup.prepared.training.class_labels):
        return False
    if test:
        if test.path is None or not _read_alike(source, test):
            return False
        if test.path != source.path and test.path.name == source.path.name:
            return False
    line = command(setup)
    return line.isprintable() and len(line) <= _LONGEST


def command(setup: Setup) -> str:
    words = [
        "nbgui evaluate",
        _file(setup.source),
        _option("class", setup.prepared.training.class_attribute.name),
        *_model(setup.options),
        *_words(setup),
        *([_option("keep", keep)] if (keep := setup.prepared.training.keep) else []),
        *_test(setup),
        *_rule(setup),
        *_reading(_read_options(setup)),
    ]
    return " ".join(words)


def _read_alike(source: Source, test: Source) -> bool:
    """The command line reads a test file with the options that it gives for the data."""
    if test.options.first_row is not None or test.options.last_row is not None:
        return False
    given = _without_utf8(source.options)
    pairs = [(getattr(given, name), getattr(test.options, name)) for name in _SHARED_READING]
    return all(ours == theirs or theirs is None for ours, theirs in pairs if ours is not None)


def _read_options(setup: Setup) -> ReadOptions:
    own, test = setup.source.options, setup.tested_file
    first = setup.source.dataset.attributes[setup.source.target]
    is_coded = first.labels and all(label.lstrip("-").isdecimal() for label in first.labels)
    if is_coded and own.header_row is not None and setup.prepared.training.target != setup.source.target:
        # Its numbers became categories while it was the class, and under --class they would not.
        own = replace(own, kinds={**own.kinds, first.name: first.kind})
    if test is None or own != ReadOptions(own.encoding):
        return own
    # ARFF heeds only the encoding, so the other options are free for the test file.
    return replace(test.options, encoding=own.encoding, sheet=None, kinds={}, first_row=None, last_row=None)


def _without_utf8(options: ReadOptions) -> ReadOptions:
    """It is tried first anyway."""
    return replace(options, encoding=None) if options.encoding == "utf-8" else options


def _model(options: ModelOptions) -> list[str]:
    if options.is_auto:
        return [_option("model", options.model)]
    usual, words = ModelOptions(), [_option("numeric", options.numeric)]
    if options.is_textbook:
        usual, words = (
            TEXTBOOK,
            [_option("model", options.model), *words * (options.numeric != usual.numeric)],
        )
    for name in ("prior", "smoothing", "bandwidth"):
        if getattr(options, name) != getattr(usual, name):
            words.append(_option(name, getattr(options, name)))
    return (
        words
        + ["--weka-rounding"] * options.weka_rounding
        + ["--no-round-to-precision"] * (options.round_to_precision < usual.round_to_precision)
        + ["--round-to-precision"] * (options.round_to_precision > usual.round_to_precision)
    )


def _words(setup: Setup) -> list[str]:
    steps = [step for step, _ in setup.prepared.applied if isinstance(step, ReadAsWords)]
    columns = (setup.prepared.table.attributes[i] for i in sorted({i for s in steps for i in s.attributes}))
    return [_option("words" if column.as_words else "no-words", column.name) for column in columns]


def _can_be_typed(rule: Rule, labels: tuple[str, ...]) -> bool:
    """A class that starts with a dash would be taken for an option, unless it is a number."""
    never = rule.threshold is not None and rule.threshold.chance == NEVER
    return not never and all(re.fullmatch(r"-\d*\.?\d+|(?!-).*", labels[at]) for at in rule.classes)


def _rule(setup: Setup) -> list[str]:
    rule, labels = setup.rule, setup.prepared.training.class_labels
    words = [
        f"--cost {shell_word(labels[a])} {shell_word(labels[b])} {_text(cost)}" for a, b, cost in rule.costs
    ]
    if threshold := rule.threshold:
        words.append(f"--threshold {shell_word(labels[threshold.of_class])} {_text(threshold.chance)}")
    return words


def _test(setup: Setup) -> list[str]:
    plan, seed = setup.plan, _option("seed", setup.plan.seed)
    if test := setup.tested_file:
        return [f"--test {_file(test)}"]
    if plan.method is Method.SPLIT:
        return [_option("split", plan.percent), seed if plan.shuffle else "--in-order"]
    if plan.method is Method.TRAINING_SET:
        return ["--training-set"]
    if plan.leave_one_out:
        return ["--leave-one-out"]
    return [_option("folds", plan.folds), *[_option("repeats", plan.repeats)] * (plan.repeats > 1), seed]


def _reading(options: ReadOptions) -> list[str]:
    """All that was used, since nothing records which of it was given and which worked out."""
    given = {
        "encoding": _without_utf8(options).encoding,
        "separator": SEPARATORS.get(options.separator or "", options.separator),
        "decimal": {".": "point", ",": "comma"}.get(options.decimal or ""),
        "header-row": options.header_row or None,
        "first-row": options.first_row,
        "last-row": options.last_row,
        "sheet": options.sheet,
        "dates": {True: "day-first", False: "month-first", None: None}[options.day_first],
    }
    return [
        *(_option(name, value) for name, value in given.items() if value is not None),
        *["--no-header"] * (options.header_row == NO_HEADER),
        *(_option("type", f"{name}={kind}") for name, kind in options.kinds.items()),
    ]


def _file(source: Source) -> str:
    assert source.path is not None
    name = source.path.name
    return shell_word(f"./{name}" if name.startswith("-") else name)


def _option(name: str, value: object) -> str:
    text = _text(value)
    return f"--{name}{'=' if text.startswith('-') else ' '}{shell_word(text)}"


def _text(value: object) -> str:
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
