"""A distinctive value is planted in a row or two, and looked for in the whole report and talk."""

import re
from dataclasses import replace

import numpy as np
import pytest

from nbgui.core.bayes.options import AUTO, ModelOptions
from nbgui.core.data.dataset import Kind
from nbgui.core.insight.densities.estimate import Density
from nbgui.core.reports.privacy import Privacy
from nbgui.core.steps.columns import SetWeight, TreatAsMissing
from nbgui.core.steps.conversions import ChangeType
from nbgui.core.steps.learned import ReplaceMissing
from nbgui.core.steps.rows import FilterRows, Relation
from nbgui.core.work import silent
from nbgui.gui.present.content import prepare_slides
from tests.reporting import page_of, quick_setup, report_of
from tests.tables import EVERY_MODEL, sample, table

ROWS = 120
SECRET = 7_351.0
TWO, THREE = ["a", "b"] * (ROWS // 2), ["a", "b", "c"] * (ROWS // 3)
RANDOM = np.random.default_rng(0)
USUAL = (2_000 + 400 * (np.arange(ROWS) % 2) + RANDOM.normal(0, 200, ROWS)).round(1)
OTHER = (np.arange(ROWS) % 2 + RANDOM.normal(size=ROWS)).round(2)


def planted(values, rows, classes=TWO, weights=None):
    values = np.array(values)
    values[rows] = SECRET
    return replace(table(classes, x=values, other=OTHER), weights=weights)


def only_in(rows):
    return np.where(rows, USUAL, np.nan)


NOT_C = np.array(THREE) != "c"
PLANTED = {
    "the highest": (planted(USUAL, [0]), []),
    "the two highest": (planted(USUAL, [0, 2]), []),
    "the lowest": (planted(USUAL + 9_000, [0]), []),
    "the only value of a class": (planted(only_in(NOT_C), [2], THREE), []),
    "the two values of a class": (planted(only_in(NOT_C), [2, 5], THREE), []),
    "the only values": (planted([1.0, *[np.nan] * (ROWS - 1)], [1]), []),
    "a class of one row": (planted(USUAL, [0], ["c", *TWO[1:]]), []),
    "filled into its class": (planted(only_in(NOT_C), [2], THREE), [ReplaceMissing((0,))]),
    "among rows without weight": (planted(USUAL, [0, 2, 4], weights=np.r_[1.0, 1, 0, 1, 0, [1] * 115]), []),
    "a heavy row": (planted(USUAL, [0], weights=np.r_[500.0, [1] * 119]), []),
    "an attribute without weight": (planted(USUAL, [0]), [SetWeight((0,), 0)]),
    "at least": (planted(USUAL, [0]), [FilterRows(False, 0, Relation.AT_LEAST, ("7351",))]),
    "just below": (planted(USUAL, [0]), [FilterRows(True, 0, Relation.BELOW, ("7350",))]),
    "at most, in mid-range": (
        planted(USUAL + 5_151, [0]),
        [FilterRows(True, 0, Relation.AT_MOST, ("7351",))],
    ),
    "made missing": (planted(USUAL, [0]), [TreatAsMissing((0,), ("7351",))]),
}


def numbers_in(page):
    text = re.sub(r"<(style|script).*?</\1>|<.*?>", " ", page.html, flags=re.DOTALL)
    return [float(found.replace(",", "")) for found in re.findall(r"\d[\d,]*(?:\.\d+)?", text)]


def drawn_on_slides(setup):
    return [clue.shown for clue in prepare_slides(setup, silent).clues]


def stops_of(page, name="x"):
    controls = page.tables["controls"] if "Try a case" in page.text else []
    stops = [control["stops"] for control in controls if control["name"] == name]
    return np.array([float(stop.replace(",", "").replace("−", "-")) for each in stops for stop in each])


@pytest.mark.parametrize("numeric", EVERY_MODEL)
@pytest.mark.parametrize("name", PLANTED)
def test_nothing_is_said_or_drawn_at_a_lone_value(name, numeric):
    data, steps = PLANTED[name]
    setup = quick_setup(data, steps, EVERY_MODEL[numeric])
    page, talk = page_of(setup), prepare_slides(setup, silent)
    near = 0.5 if "mid-range" in name else 300
    found = [*numbers_in(page), *stops_of(page)]
    for clue in (each.shown for each in talk.clues):
        assert isinstance(clue, Density)
        found += [*clue.layout.span, *clue.changes, *clue.x, *clue.answers.values] * (near > 1)
    for span in talk.sliders.values():
        found += [span.value(0), span.value(span.places)]
    assert len(found) > 50 and np.abs(np.array(found) - SECRET).min() > near


@pytest.mark.parametrize(
    "name", ["the two highest", "the only value of a class", "the only values", "at least"]
)
def test_the_same_search_finds_it_when_rows_are_asked_for(name):
    page = page_of(quick_setup(*PLANTED[name]), individuals=True)
    assert np.abs(np.array([*numbers_in(page), *stops_of(page)]) - SECRET).min() < 300


@pytest.mark.parametrize("bandwidth", [0.1, 1])
def test_a_kernel_has_no_bump_at_a_row_that_lies_among_another_class(bandwidth):
    values = np.where(np.arange(ROWS) % 2, np.linspace(1_500, 8_000, ROWS), np.linspace(1_500, 2_500, ROWS))
    setup = quick_setup(planted(values, [0]), options=ModelOptions("kernel", bandwidth=bandwidth))
    assert stops_of(page_of(setup, individuals=True)).max() > SECRET
    assert stops_of(page_of(setup)).max(initial=0) < SECRET - 300
    assert all(clue.x.max() < SECRET - 300 for clue in drawn_on_slides(setup))


@pytest.mark.parametrize("labels", [False, True])
def test_the_one_value_of_a_class_shows_nowhere_even_among_the_others(labels):
    def with_value(value):
        values = only_in(NOT_C)
        values[2] = value
        cells = (
            [None if np.isnan(v) else "high" if v > 2_200 else "low" for v in values] if labels else values
        )
        return quick_setup(table(THREE, x=cells, other=OTHER), options=ModelOptions(round_to_precision=False))

    def drawn(setup):
        [clue] = [clue for clue in drawn_on_slides(setup) if clue.name == "x"]
        if labels:
            return np.c_[clue.counts, clue.smoothed, clue.chances]
        return np.vstack([clue.x, clue.curves * 500, clue.chances])

    one, another = with_value(2_100), with_value(2_300)
    assert drawn(one) == pytest.approx(drawn(another), abs=1e-3)
    assert page_of(one).tables == page_of(another).tables
    assert "What would rest on a row or two is left out for “x”" in page_of(one).text
    assert prepare_slides(one, silent).facts == [1]


def test_a_slide_has_no_mark_or_bar_for_a_single_row():
    [clue] = drawn_on_slides(quick_setup(table(TWO[:40], x=USUAL[:40])))
    assert not any(len(rug) for rug in clue.observed.rugs)
    [clue] = drawn_on_slides(quick_setup(table(TWO, x=USUAL)))
    rows = (clue.observed.heights * np.diff(clue.observed.edges) * ROWS / 2).round()
    assert rows[rows > 0].min() == 3


def test_a_small_class_keeps_most_of_its_rows_in_wider_bars():
    [clue] = drawn_on_slides(quick_setup(table(["a"] * (ROWS - 12) + ["b"] * 12, x=USUAL)))
    rows = clue.observed.heights[1] * np.diff(clue.observed.edges) * 12
    assert clue.observed.blurred and rows.sum() > 12 / 2
    assert all(rows[np.isclose(rows, height)].sum() > 2.9 for height in rows[rows > 0])


def test_a_limit_is_judged_by_the_values_that_its_step_met():
    data = table(TWO, x=[f"{value:g}" for value in planted(USUAL, [0]).attributes[0].values], other=OTHER)
    limits = [FilterRows(False, 0, Relation.AT_LEAST, (limit,)) for limit in ("7351", "7351", "2600")]
    text = page_of(quick_setup(data, [ChangeType((0,), Kind.NUMERIC), *limits])).text
    assert "7351" not in text and "x is at least 2600" in text


def test_a_date_of_birth_is_no_limit_to_quote():
    data = table(TWO, born=np.arange(ROWS) * 86_400_000.0, other=OTHER)
    data = data.with_attributes({0: replace(data.attributes[0], kind=Kind.DATE)})
    setup = quick_setup(data, [FilterRows(False, 0, Relation.AT_MOST, ("1970-01-09",))])
    assert "1970" not in page_of(setup).html and "1970-01-09" in page_of(setup, individuals=True).text


@pytest.mark.parametrize("numeric", EVERY_MODEL)
def test_ordinary_data_keeps_its_sliders(numeric):
    setup = quick_setup(sample("diabetes"), options=EVERY_MODEL[numeric])
    page, terms = page_of(setup), setup.model().all_terms()
    assert len(page.tables["controls"]) == len({at for key in terms if terms[key].weight for at in key}) >= 7
    assert stops_of(page, "plas").min() <= 80 and stops_of(page, "plas").max() >= 190


@pytest.mark.parametrize("name", ["glass", "diabetes", "iris"])
def test_autos_axes_keep_the_bulk_of_the_rows(name):
    model = quick_setup(sample(name), options=AUTO).model()
    for index in model.training.predictors:
        low, high = Privacy(False).extent(model, index).axis
        values = model.training.table.attributes[index].values
        assert np.mean((low <= values) & (values <= high)) > 0.95, index


@pytest.mark.parametrize("individuals", [False, True])
def test_a_class_is_said_to_peak_only_among_its_own_rows(individuals):
    setup, told = quick_setup(sample("glass"), options=AUTO), []
    training = setup.prepared.training
    [section] = [each for each in report_of(setup, individuals).sections if each.key == "matters"]
    figures = [figure for block in section.blocks for figure in getattr(block, "figures", ())]
    for figure in figures[1:]:
        [attribute] = [each for each in training.table.attributes if each.name == figure.title]
        for name, verb, x in re.findall(r"“([^”]+)” (peaks near|is mostly) (\d+(?:\.\d+)?)", figure.caption):
            own = attribute.values[training.classes == training.class_labels.index(name)]
            assert np.mean(own == float(x)) > 0.5 if verb == "is mostly" else own.min() < float(x) < own.max()
            told.append(verb)
    assert set(told) == {"peaks near", "is mostly"}
