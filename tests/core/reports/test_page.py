import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest

from nbgui.core.actions.testing import run_test
from nbgui.core.bayes.decision import Rule, Threshold
from nbgui.core.bayes.options import AUTO, CutMethod, CutRule, ModelOptions, Prior
from nbgui.core.bayes.registry import FAMILIES
from nbgui.core.bayes.usefulness import usefulness
from nbgui.core.data.dataset import Kind
from nbgui.core.errors import Cancelled
from nbgui.core.evaluation.plan import Method, Plan
from nbgui.core.evaluation.runs import Setup
from nbgui.core.foreword import Foreword
from nbgui.core.insight.explain import explain
from nbgui.core.notice import Notice
from nbgui.core.reports.page.report import make_report
from nbgui.core.reports.page.templates import as_html, save_html
from nbgui.core.reports.verdict import verdict
from nbgui.core.steps.checks import check_data
from nbgui.core.steps.columns import LeaveOut, TreatAsMissing, putting_back
from nbgui.core.steps.conversions import ChangeType
from nbgui.core.steps.editing import with_step
from nbgui.core.steps.learned import Discretize, KeepMostUseful
from nbgui.core.steps.prepare import prepare
from tests.reporting import Page, page_of, passengers, report_of, setup_of
from tests.tables import random_table, sample, table

AB = ["a", "b"] * 40
BELL = np.arange(80) % 2 + np.random.default_rng(0).normal(size=80)


def many_classes(count, rows):
    classes = np.arange(rows) % count
    noise = np.random.default_rng(0).normal(size=(5, rows))
    columns = {f"x{at}": classes + 3 * line for at, line in enumerate(noise)}
    if count > 100:  # Numbers would only take longer.
        columns = {name: [f"v{value // 25:.0f}" for value in values] for name, values in columns.items()}
    return table([f"c{c}" for c in classes], **columns)


def test_the_story_comes_in_order_with_wekas_figures():
    page = page_of(setup_of(sample("diabetes")))
    assert [attributes["id"] for tag, attributes in page.tags if tag == "section"] == [
        "question",
        "verdict",
        "mistakes",
        "matters",
        "trial",
        "cautions",
        "method",
    ]
    for said in (
        "Right on 76 of every 100 rows",
        "wrong on 182 of 768 rows",
        "422 of 500",
        "“plas” says the most",
        "insu is 0 in 374 rows",
        "a bell curve fits badly",
        "10-fold cross-validation, seed 1",
        "data.arff, with 768 rows and 9 columns",
    ):
        assert said in page.text


def test_the_page_refers_to_nothing_outside_it():
    page = page_of(setup_of(sample("credit-g")))
    [policy] = [a["content"] for _, a in page.tags if a.get("http-equiv") == "Content-Security-Policy"]
    assert policy.startswith("default-src 'none';") and "unsafe" not in policy
    assert all(a["href"].startswith("#") for _, a in page.tags if "href" in a)
    assert not [a for _, a in page.tags if "src" in a or "style" in a]
    assert not re.search(r"url\(|@import|https?:(?!//www.w3.org/2000/svg)", page.html)


def test_names_stay_text():
    names = ["<=50K", "</script>", "R&D", "<!--", "日本語"]
    data = table(names * 12, **{"<b>x</b>\x01": np.arange(60) % 5 * 1.5, "&amp;": names * 12})
    page = page_of(setup_of(data))
    assert all(name in page.text for name in [*names, "<b>x</b>", "&amp;"])
    assert [name for name, _ in page.tables["classes"]] == sorted(names)
    assert [tag for tag, _ in page.tags if tag in ("script", "b")] == ["script", "script"]
    pictures = [ElementTree.fromstring(svg) for svg in re.findall("<svg.*?</svg>", page.html, re.DOTALL)]
    assert "<=50K" in pictures[0].itertext()


AWKWARD = {
    "only the class": table(AB),
    "two rows": table(["a", "b"], x=[1, 2]),
    "nothing varies": table(AB, x=[1] * 80, y=[None] * 80, z=["k"] * 80),
    "extreme": table(AB, huge=BELL * 1e300, tiny=BELL * 1e-300, edge=np.sign(BELL) * 1.7e308),
    "timestamps": table(AB, time=1.7e12 + (BELL * 1000).round(), infinite=[np.inf, *BELL[1:]]),
    "weights": random_table(1, weighted=True),
    "long names": table([name * 5000 for name in AB], **{"x" * 50_000: BELL**4}),
}


@pytest.mark.parametrize("numeric", FAMILIES)
@pytest.mark.parametrize("name", AWKWARD)
@pytest.mark.parametrize("individuals", [False, True])
def test_awkward_data_gives_a_small_page_of_real_numbers(name, numeric, individuals):
    setup = setup_of(AWKWARD[name], options=ModelOptions(numeric, Prior.OBSERVED), plan=Plan(folds=2))
    page = page_of(setup, individuals)
    assert not re.search(r"\b(nan|inf|None)\b(?!:)", page.html)
    assert "The method" in page.text and len(page.html) < 150_000


@pytest.mark.parametrize(("count", "rows"), [(26, 520), (1000, 3000)])
def test_many_classes_keep_the_page_small(count, rows):
    page = page_of(setup_of(many_classes(count, rows), plan=Plan(folds=2)))
    assert len(page.html) < 700_000
    assert len(page.tables["classes"]) == count
    assert ("What is taken for what" in page.text) == (count == 26)


def test_an_unfair_test_is_not_praised():
    page = page_of(setup_of(sample("iris"), plan=Plan(Method.TRAINING_SET)))
    assert "not fairly tested" in page.text and "Clearly better" not in page.text


def test_a_class_that_is_mostly_missed_is_in_the_verdict():
    assert "Better than guessing, but it misses most “bad”" in page_of(setup_of(sample("credit-g"))).text
    assert "Clearly better than guessing" in page_of(setup_of(sample("iris"))).text


def test_a_test_file_without_classes_is_not_scored():
    setup = setup_of(table(AB, x=BELL))
    test = setup_of(table([None] * 80, x=BELL)).source
    page = page_of(Setup(setup.source, setup.prepared, setup.options, Plan(Method.TEST_FILE), test))
    assert "Not checked" in page.text and "no mistakes can be counted" in page.text


@pytest.mark.parametrize(
    "change",
    [
        {"steps": [Discretize((0,))]},
        {"path": None},
        {"options": ModelOptions().overriding(0, "kernel")},
    ],
)
def test_no_command_is_given_that_would_run_something_else(change):
    text = page_of(setup_of(sample("iris"), **change)).text
    assert "Open the same data in nbgui" in text and "nbgui evaluate" not in text


def test_progress_rises_and_stopping_keeps_the_old_file(tmp_path):
    setup, shares = setup_of(sample("iris")), []
    make_report(run_test(setup), fresh=True, progress=shares.append)
    assert len(shares) > 10 and shares == sorted(shares) and shares[-1] <= 1

    def stop(share):
        raise Cancelled

    path = tmp_path / "report.html"
    path.write_text("old")
    with pytest.raises(Cancelled):
        save_html(report_of(setup), path, stop)
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "old"


def test_it_is_written_for_a_manager():
    plans = ["Basic"] * 30 + ["Pro"] * 10 + ["BASIC"] * 4 + ["Basic"] * 10 + ["Pro"] * 30
    data = table(["1"] * 44 + ["0"] * 36 + [None] * 4, plan=plans)
    notices = (
        Notice("Set aside: “plan”.", "You can set another type."),
        Notice("Skipped “Total 12”.", quotes_cell=True),
    )
    page = page_of(setup_of(data, notices=notices))
    for said in (
        "84 rows, of which 80 have one of 2 classes",
        "“class = 0” for “class = 1”",
        "“class = 0” makes up 72% (26 of 36) of the rows where “plan” is “Pro”",
        "differ only in case or padding",
        "Set aside: “plan”.",
        "Remarks on the file that quote its cells are left out.",
    ):
        assert said in page.text
    assert not re.search("You can set|only in nbgui|saved project|Total 12|green|doubt", page.text)
    doubt, gain, share = re.search(r"take (\S+) bits.* gives (\S+), or (\S+)%", page.text).groups()
    assert 100 * float(gain) / float(doubt) == pytest.approx(float(share), abs=0.2)
    assert page.text.count(f"{share}%") > 1


@pytest.mark.parametrize("as_labels", [False, True])
def test_a_value_that_is_treated_as_missing_is_unknown_in_the_panel(as_labels):
    values = (3 * BELL).round()
    data = table(AB, x=[f"{value + 0:g}" for value in values] if as_labels else values, other=BELL)
    steps = [TreatAsMissing((0,), ("0",)), *[ChangeType((0,), Kind.NUMERIC)] * as_labels]
    [control] = [each for each in page_of(setup_of(data, steps)).tables["controls"] if each["name"] == "x"]
    evidence = dict(zip(control["stops"], control["evidence"], strict=True))
    assert evidence["0"] == control["unknown"] == [0, 0] != evidence["-1"]


@pytest.mark.parametrize(
    ("count", "mixed", "title"), [(14, 2, "the 2 hardest classes"), (14, 0, None), (30, 0, None)]
)
def test_only_classes_with_misses_are_among_the_hardest(count, mixed, title):
    classes = np.arange(20 * count) % count
    values = np.where(classes < mixed, np.arange(len(classes)) // count % 2, classes)
    setup = setup_of(table([f"c{c}" for c in classes], x=[f"v{v}" for v in values]))
    [section] = [section for section in report_of(setup).sections if section.key == "mistakes"]
    figures = [figure for block in section.blocks for figure in getattr(block, "figures", ())]
    hardest = [figure for figure in figures if "hardest" in figure.title]
    assert [figure.title for figure in hardest] == [f"How many it finds of {title}"] * bool(title)
    assert not any("20 of 20" in figure.picture.svg for figure in hardest)


def test_a_grave_notice_stands_beside_the_figure_and_nowhere_else():
    notices = (
        Notice("The ground is hollow.", "Dig.", grave=True),
        Notice("Secret is far out.", quotes_cell=True, grave=True),
        Notice("A small matter."),
    )
    report = make_report(replace(run_test(setup_of(sample("iris"))), notices=notices), fresh=True)
    callout, html = report.sections[1].blocks[0], as_html(report)
    assert callout.tone == "warning" and "The ground is hollow." in callout.detail
    assert "quotes the data" in callout.detail and "small matter" not in callout.detail
    assert [html.count(words) for words in ("hollow", "small matter", "Secret", "Dig.")] == [1, 1, 0, 0]


def test_an_attribute_that_gives_the_class_away_is_named_once():
    report = report_of(setup_of(table(AB, answer=AB, x=BELL)))
    assert "gives the class away" in report.sections[1].blocks[0].detail
    assert as_html(report).count("gives the class away") == 1 and "found nothing else" in as_html(report)


def test_observed_rates_come_before_the_model_and_correct_it():
    text = page_of(setup_of(passengers(), options=ModelOptions("normal"))).text
    said = [
        "The best single clue: “lived” makes up 76% (76 of 100) of the rows where “who” is “woman”, and 14%",
        "lived: 30% (116 of 382)",
        "What the model learned",
        "“died” at every value. The rows say otherwise where it is 1: 54% of those 100 rows are “lived”.",
    ]
    assert sorted(said, key=text.index) == said
    assert "66%" not in text  # the women's share of those who lived


def test_with_many_classes_each_bar_names_its_largest_beside_their_overall_rate():
    text = page_of(setup_of(table([f"c{row % 10}" for row in range(100)], x=["p", "q"] * 50))).text
    assert "20% (10) · overall 10%" in text


def test_the_authors_words_open_the_report_and_stay_text():
    foreword = Foreword(" <b>Who lived</b> ", "Women first.\n\n<script>Then men.\ud800")
    page = Page(as_html(make_report(run_test(setup_of(passengers())), fresh=True, foreword=foreword)))
    assert page.html.encode().count(b">&lt;b&gt;Who lived&lt;/b&gt;</") == 2
    assert next(attributes["id"] for tag, attributes in page.tags if tag == "section") == "conclusion"
    assert "Women first.\n" in page.text and "<script>Then men.\n" in page.text


def test_the_method_names_what_was_left_out_and_why():
    setup = setup_of(table(AB, answer=AB, same=[1] * 80, also=[2] * 80, x=BELL, y=BELL**2, back=[3] * 80))
    recipe = setup.prepared.recipe
    for step in (*(finding.fix for finding in check_data(setup.prepared)), LeaveOut((4,))):
        recipe = with_step(recipe, step)
    recipe = with_step(putting_back(recipe, (5,)), LeaveOut((5,)))
    text = page_of(replace(setup, prepared=prepare(setup.source.dataset, recipe))).text
    assert (
        "“answer”, as it gave the class away.“same” and “also”, as each had only one value."
        "“y” and “back”, by the author’s choice."
    ) in text


def test_the_panel_offers_an_attribute_whose_gap_is_evidence_or_says_that_it_counts():
    noise = np.random.default_rng(0).normal(size=(8, 240))
    columns = {f"x{at}": np.arange(240) % 2 + 1.5 * line for at, line in enumerate(noise)}
    gappy = ["k" if row % 2 or row % 10 == 0 else None for row in range(240)]
    page = page_of(setup_of(table(AB * 3, **columns, gappy=gappy), options=AUTO, plan=Plan(folds=2)))
    last = page.tables["controls"][-1]
    assert (last["name"], last["start"], page.tables["folded"]) == ("gappy", 0, 1)
    assert np.ptp(page.tables["outset"]) < 0.5

    mail = [cell and "k@example.org" for cell in gappy]
    setup = setup_of(table(AB * 3, **columns, mail=mail), options=AUTO, plan=Plan(folds=2))
    page = page_of(setup)
    scores = np.sum([page.tables["outset"], *(each["unknown"] for each in page.tables["controls"])], axis=0)
    blank = explain(setup.model(), {})
    assert np.diff(scores) == pytest.approx(np.diff(np.log(blank.probabilities)), abs=1e-6)
    assert "A gap in “mail” is itself evidence" in page.text and "example.org" not in page.html


def test_the_report_follows_a_cost_and_names_it():
    setup = setup_of(sample("credit-g"), rule=Rule(((1, 0, 5.0),)))
    result, page = run_test(setup).result, page_of(setup)
    (_, refused), (missed, _) = result.metrics.confusion.astype(int).tolist()
    for said in (
        "Cheaper than always giving one answer",
        verdict(result).headline,
        f"The model{5 * missed + refused}Always “bad”700",
        "follow the rule: a missed “bad” costs 5",
        f"badgood{missed}{5 * missed}",
        "RuleThe rule is to answer “bad” from a chance of 16.7%, as answering “good” when it is “bad”",
        "--cost bad good 5",
    ):
        assert said in page.text
    assert "Share of right answers" not in page.text


def test_a_model_that_ranks_a_rare_class_is_not_called_guessing():
    rare = np.arange(1000) % 40 == 0
    data = table(np.where(rare, "ill", "well").tolist(), x=np.random.default_rng(0).normal(1.3 * rare))
    text = page_of(setup_of(data)).text
    assert "It ranks the rows" in text and "Finding the “ill” rows" in text and "No better" not in text
    text = page_of(setup_of(data, rule=Rule(threshold=Threshold(0, 0.03, tuned=True)))).text
    assert "Clearly better" in text and "chosen on tested rows" in text and "--threshold ill 0.03" in text


def test_the_method_says_what_named_ranges_of_the_class_stand_for():
    step = Discretize((1,), CutRule(CutMethod.MANUAL, cuts=(0.5,)), ("low", "high"))
    data = table(AB, x=BELL, score=BELL.round(1))
    text = page_of(setup_of(replace(data, attributes=data.attributes[:2]), [step])).text
    assert "“low” is ≤ 0.5 and “high” is > 0.5." in text


def test_an_identifier_is_not_said_to_matter_most():
    text = page_of(
        setup_of(table(AB, code=[f"k{row}" for row in range(80)], x=BELL + np.arange(80) % 2))
    ).text
    assert "“x” says the most" in text and "and “x” gives" in text


@pytest.mark.parametrize("seed", range(3))
def test_many_random_labels_do_not_outrank_a_weak_real_clue(seed):
    random, classes = np.random.default_rng(seed), ["a", "b"] * 150
    real = ["pq"[(row + (row % 20 < 6)) % 2] for row in range(300)]
    setup = setup_of(table(classes, noise=[f"k{n}" for n in random.integers(60, size=300)], real=real))
    noise_gain, real_gain, _ = usefulness(setup.prepared.training)
    assert noise_gain > real_gain
    assert "“real” says the most" in page_of(setup).text


def test_attributes_that_a_step_chose_are_named_and_not_oversold():
    noise = np.random.default_rng(0).normal(size=(60, 80))
    data = table(AB, x=BELL + np.arange(80) % 2, **{f"n{at}": line for at, line in enumerate(noise)})
    page = page_of(setup_of(data, [KeepMostUseful(count=2)]))
    for said in (
        "61 attributes",
        "keeps the 2 most useful",
        "all rows keeps “x” and",
        "luck alone",
        "--keep 2",
    ):
        assert said in page.text
    assert len(page.tables["controls"]) == 2


def test_try_a_case_offers_what_the_model_uses_and_nothing_that_weighs_nothing():
    strong = {f"strong {at}": np.arange(80) % 2 * 2 + np.roll(BELL, 2 * at) for at in range(10)}
    data = table(AB, **strong, weak=BELL)
    idle = {at: replace(data.attributes[at], weight=0.0) for at in range(1, 10)}
    page = page_of(setup_of(data.with_attributes(idle), plan=Plan(folds=2)))
    assert [control["name"] for control in page.tables["controls"]] == ["strong 0", "weak"]
