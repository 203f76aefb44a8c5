"""The arguments that describe a model and its test, and the Setup that they give."""

import argparse
from collections.abc import Callable
from dataclasses import fields, replace
from pathlib import Path
from typing import Any, TypeVar

from nbgui.cli.reading import add_read_arguments, notify, read_options
from nbgui.cli.rule import add_rule_arguments, read_rule
from nbgui.core.bayes.options import ModelKind, ModelOptions, Prior
from nbgui.core.bayes.registry import FAMILIES
from nbgui.core.bayes.training_data import NeedsCategories
from nbgui.core.data.dataset import Dataset
from nbgui.core.errors import UserError
from nbgui.core.evaluation.plan import Method, Plan
from nbgui.core.evaluation.runs import Setup
from nbgui.core.formatting import listed, quoted
from nbgui.core.io.source import Source
from nbgui.core.io.target import find_column, guess_notice
from nbgui.core.project import Project, read_any
from nbgui.core.shell_words import shell_word
from nbgui.core.steps.conversions import ReadAsWords
from nbgui.core.steps.learned import KeepMostUseful, keeping
from nbgui.core.steps.prepare import Prepared, prepare
from nbgui.core.steps.replay import read_further

Settings = TypeVar("Settings", ModelOptions, Plan)


def add_model_arguments(parser: argparse.ArgumentParser) -> None:
    """DATA, how to read it, and MODEL. An option that is not given is None, and named after its field."""
    parser.add_argument("data", type=Path, metavar="DATA", help="the data file or project to learn from")
    add = parser.add_argument_group("model").add_argument
    add("--class", dest="target", metavar="NAME|NUMBER", help="the column to predict; numbers start at 1")
    add(
        "--model",
        type=ModelKind,
        choices=list(ModelKind),
        help="auto, unless a classic option is given; textbook is classic as it is worked by hand",
    )
    add("--words", action="append", default=[], metavar="NAME", help="learn from this column's words")
    add("--no-words", action="append", default=[], metavar="NAME", help="set this column's text aside")
    add(
        "--keep",
        type=_field(KeepMostUseful, "count", int),
        metavar="K",
        help="only the K most useful attributes of each fold",
    )
    add = parser.add_argument_group("classic model").add_argument
    add("--numeric", choices=list(FAMILIES), help="the estimator for numbers (normal)")
    add("--prior", type=Prior, choices=list(Prior), help="the classes' chances at the outset (smoothed)")
    add("--smoothing", type=_field(ModelOptions, "smoothing"), metavar="A", help="added to each count (1)")
    add("--bandwidth", type=_field(ModelOptions, "bandwidth"), metavar="B", help="the kernel's factor (1)")
    add(
        "--weka-rounding",
        action=argparse.BooleanOptionalAction,
        help="give Weka's figures, even where they are wrong (off)",
    )
    add(
        "--round-to-precision",
        action=argparse.BooleanOptionalAction,
        help="without it, the normal estimator is the plain Gaussian density (on)",
    )
    add_rule_arguments(parser)
    add_read_arguments(parser)
    parser.set_defaults(usage_error=parser.error)


def add_test_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("test")
    add = group.add_mutually_exclusive_group().add_argument
    add("--folds", type=_field(Plan, "folds", int), metavar="K", help="cross-validate in K folds (10)")
    add("--leave-one-out", action="store_true", default=None, help="one fold for each row")
    add("--split", dest="percent", type=_field(Plan, "percent"), help="train on this share, test on the rest")
    add("--test", type=Path, metavar="FILE", help="test on another file")
    add("--training-set", action="store_true", default=None, help="test on the training rows (optimistic)")
    add = group.add_argument
    add("--seed", type=int, metavar="S", help="for the shuffle (1)")
    add("--repeats", type=_field(Plan, "repeats", int), metavar="N", help="of the cross-validation (1)")
    add("--in-order", dest="shuffle", action="store_false", default=None, help="split without shuffling")


def load_setup(args: argparse.Namespace) -> Setup:
    return load_work(args).setup


def load_work(args: argparse.Namespace) -> Project:
    """Open DATA and any test file, and print DATA's notices. Options override a project's settings."""
    found = read_any(args.data, replace(read_options(args), target=args.target))
    base = found.setup if isinstance(found, Project) else Setup.of(found)
    plan, prepared, test_file = _plan(args, base.plan), base.prepared, base.test_file
    notify(base.source.notices)
    if args.target is None and not (isinstance(found, Project) or found.target_declared):
        notify([guess_notice(prepared.training.class_attribute)])
    recipe = prepared.recipe if args.keep is None else keeping(prepared.recipe, args.keep)
    if args.target is not None:
        recipe = replace(recipe, target=_column(prepared.table, args.target, "--class"))
    for names, option in ((args.words, "--words"), (args.no_words, "--no-words")):
        if indices := tuple(_column(prepared.table, name, option) for name in names):
            recipe = recipe.adding(ReadAsWords(indices, option == "--words"))
    if recipe is not prepared.recipe:
        prepared = prepare(prepared.original, recipe)
    _check(prepared)
    if vars(args).get("test"):
        test_file = read_other(args, args.test, base.source, prepared)
    rule = read_rule(
        args, base.rule.carried_over(base.prepared.training, prepared.training), prepared.training
    )
    setup = Setup(base.source, prepared, _options(args, base.options), plan, test_file, rule)
    return Project(setup, foreword=found.foreword) if isinstance(found, Project) else Project(setup)


def read_other(args: argparse.Namespace, path: Path, training: Source, prepared: Prepared) -> Source:
    """A test or new file. The sheet and the rows that were given are DATA's. Notices come later."""
    return read_further(
        path, training, prepared, replace(read_options(args), sheet=None, first_row=None, last_row=None)
    )


def _laid_over(base: Settings, args: argparse.Namespace) -> Settings:
    given = {field.name: vars(args).get(field.name) for field in fields(base)}
    changes: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
    return replace(base, **changes)


def _options(args: argparse.Namespace, base: ModelOptions) -> ModelOptions:
    classic = [name for name in vars(ModelOptions()) if name != "model" and vars(args).get(name) is not None]
    if classic and args.model is ModelKind.AUTO:
        args.usage_error(f"--{classic[0].replace('_', '-')} goes only with --model classic or textbook")
    kind = args.model or (ModelKind.CLASSIC if classic and base.is_auto else base.model)
    if kind is ModelKind.TEXTBOOK and args.weka_rounding:
        args.usage_error("--weka-rounding goes only with --model classic")
    return _laid_over(base.of_kind(kind), args)


def _plan(args: argparse.Namespace, base: Plan) -> Plan:
    methods = {
        "folds": Method.CROSS_VALIDATION,
        "leave_one_out": Method.CROSS_VALIDATION,
        "percent": Method.SPLIT,
        "test": Method.TEST_FILE,
        "training_set": Method.TRAINING_SET,
    }
    given = {name for name, value in vars(args).items() if value is not None}
    for name in given & methods.keys():
        base = replace(base, method=methods[name], leave_one_out=False)
    plan = _laid_over(base, args)
    if "repeats" in given and plan.rounds != plan.repeats:
        args.usage_error("--repeats goes only with cross-validation in folds")
    if "shuffle" in given and plan.method is not Method.SPLIT:
        args.usage_error("--in-order goes only with --split")
    return plan


def _column(table: Dataset, given: str, option: str) -> int:
    if (index := find_column(table.attributes, given)) is not None:
        return index
    names = [attribute.name for attribute in table.attributes]
    raise UserError(
        f"There is no column {quoted(given)}. Give {option} a number from 1 to {len(names):,}, "
        f"or one of {listed([quoted(name) for name in names], 12)}."
    )


def _check(prepared: Prepared) -> None:
    try:
        prepared.training.check()
    except NeedsCategories as error:
        name = prepared.training.class_attribute.name
        hint = f"Use --class or, for a CSV or Excel file, --type {shell_word(f'{name}=nominal')}."
        raise UserError(f"{error} {hint}") from error


def _field(settings: Callable[..., object], name: str, kind: type = float) -> Callable[[str], Any]:
    """An argument type that takes what this field of the settings does."""

    def number(text: str) -> Any:
        value = kind(text)
        try:
            settings(**{name: value})
        except UserError as error:
            raise argparse.ArgumentTypeError(str(error)) from error
        return value

    return number
