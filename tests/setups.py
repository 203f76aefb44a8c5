"""Setups for tests of runs."""

from nbgui.core.bayes.options import ModelOptions
from nbgui.core.evaluation.plan import Method, Plan
from nbgui.core.evaluation.runs import Setup
from nbgui.core.io.source import ReadOptions, Source
from nbgui.core.steps.prepare import prepare
from nbgui.core.steps.recipe import Recipe


def source_of(dataset):
    return Source(dataset, len(dataset.attributes) - 1, None, "Made for a test.", (), ReadOptions())


def setup_of(dataset, *steps, options=None, plan=None, test=None):
    """The last attribute is the class. With a `test` dataset, that is the plan."""
    source = source_of(dataset)
    recipe = Recipe(source.target)
    for step in steps:
        recipe = recipe.adding(step)
    plan = plan or Plan(Method.TEST_FILE if test else Method.CROSS_VALIDATION)
    return Setup(source, prepare(dataset, recipe), options or ModelOptions(), plan, test and source_of(test))
