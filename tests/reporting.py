"""Reports for tests."""

import json
import re
from functools import partial
from html.parser import HTMLParser
from pathlib import Path

from nbgui.core.actions.testing import run_test
from nbgui.core.bayes.decision import LIKELIEST
from nbgui.core.bayes.options import ModelOptions
from nbgui.core.evaluation.plan import Plan
from nbgui.core.evaluation.runs import Setup
from nbgui.core.io.source import ReadOptions, Source
from nbgui.core.reports.page.report import make_report
from nbgui.core.reports.page.templates import as_html
from nbgui.core.steps.prepare import prepare
from nbgui.core.steps.recipe import Recipe
from tests.tables import table

PATH = Path("/home/someone/private/data.arff")


def setup_of(dataset, steps=(), options=None, plan=None, notices=(), path=PATH, rule=LIKELIEST):
    recipe = Recipe(len(dataset.attributes) - 1)
    source = Source(dataset, recipe.target, path, "", notices, ReadOptions(header_row=1))
    for step in steps:
        recipe = recipe.adding(step)
    plan = plan or Plan(folds=min(10, dataset.row_count))
    return Setup(source, prepare(dataset, recipe), options or ModelOptions(), plan, rule=rule)


# For tests that do not read the verdict.
quick_setup = partial(setup_of, plan=Plan(folds=2))


def passengers():
    """Most died, but not among the women, nor among those with one relative on board."""
    groups = [
        ("woman", 0, 40, 12),
        ("woman", 1, 36, 12),
        ("man", 0, 20, 180),
        ("man", 1, 18, 34),
        ("man", 4, 2, 28),
    ]
    rows = [
        (who, relatives, fate)
        for who, relatives, lived, died in groups
        for fate in ["lived"] * lived + ["died"] * died
    ]
    who, relatives, fate = map(list, zip(*rows, strict=True))
    return table(fate, who=who, relatives=relatives)


def report_of(setup, individuals=False):
    return make_report(run_test(setup), fresh=True, individuals=individuals)


def page_of(setup, individuals=False):
    return Page(as_html(report_of(setup, individuals)))


class Page(HTMLParser):
    """`tags` are (name, attributes), and `text` is what a reader sees."""

    def __init__(self, html):
        super().__init__()
        self.html, self.tags, self.text = html, [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        if self.cdata_elem not in ("script", "style"):
            self.text += data

    @property
    def tables(self):
        return json.loads(re.search(r'id="tables">(.*?)</script>', self.html)[1])
