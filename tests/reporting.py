"""Reports for tests."""

import json
import re
from html.parser import HTMLParser
from pathlib import Path

from nbgui.core.actions.testing import run_test
from nbgui.core.bayes.options import ModelOptions
from nbgui.core.evaluation.plan import Plan
from nbgui.core.evaluation.runs import Setup
from nbgui.core.io.source import ReadOptions, Source
from nbgui.core.reports.page.report import make_report
from nbgui.core.reports.page.templates import as_html
from nbgui.core.steps.prepare import prepare
from nbgui.core.steps.recipe import Recipe

PATH = Path("/home/someone/private/data.arff")


def setup_of(dataset, steps=(), options=None, plan=None, notices=(), path=PATH):
    recipe = Recipe(len(dataset.attributes) - 1)
    source = Source(dataset, recipe.target, path, "", notices, ReadOptions(header_row=1))
    for step in steps:
        recipe = recipe.adding(step)
    plan = plan or Plan(folds=min(10, dataset.row_count))
    return Setup(source, prepare(dataset, recipe), options or ModelOptions(), plan)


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
