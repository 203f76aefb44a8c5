from dataclasses import replace

import numpy as np
import pytest

from nbgui.core.data.dataset import Kind
from nbgui.core.notice import Notice
from nbgui.core.reports.privacy import Privacy
from nbgui.core.steps.answers import splitting
from nbgui.core.steps.columns import MergeLabels, Rename, TreatAsMissing
from nbgui.core.steps.conversions import ChangeType
from nbgui.core.steps.rows import EditCell, FilterRows, Relation
from tests.reporting import page_of, quick_setup
from tests.tables import sample, table

ROWS = 240
CLASSES = ["no", "yes"] * (ROWS // 2)
AMOUNTS = (np.arange(ROWS) % 2 + np.random.default_rng(0).normal(10, 1, ROWS)).round(2)
PEOPLE = [f"Secret{row}" for row in range(ROWS)]
TOWNS = ["Secretville", *(["North", "South", "South"] * ROWS)][:ROWS]


def people(**columns):
    return table(CLASSES, **columns, amount=AMOUNTS)


def split(cells):
    data = people(drinks=cells)
    return quick_setup(data, [splitting(data, 0)])


LEAKS = {
    "a label for each row": quick_setup(people(who=PEOPLE)),
    "people with several rows": quick_setup(people(who=[f"Secret{row % 80}" for row in range(ROWS)])),
    "a few named people": quick_setup(people(customerName=[f"Secret{row % 4}" for row in range(ROWS)])),
    "e-mail addresses": quick_setup(people(contact=[f"Secret{row % 4}@example.org" for row in range(ROWS)])),
    "paths": quick_setup(people(scan=[f"/home/Secret/{row % 4}.png" for row in range(ROWS)])),
    "a label of one row": quick_setup(people(town=TOWNS)),
    "free text": quick_setup(people(who=PEOPLE), [ChangeType((0,), Kind.TEXT)]),
    "a filter": quick_setup(people(town=TOWNS), [FilterRows(False, 0, Relation.IS, ("Secretville",))]),
    "a filter down to one person": quick_setup(
        people(who=[f"Secret{row // 12 if row < 24 else row}" for row in range(ROWS)]),
        [FilterRows(True, 0, Relation.IS, ("Secret1",))],
    ),
    "a filter on what is renamed": quick_setup(
        people(c1=[f"Secret{row % 5}" for row in range(ROWS)]),
        [Rename(0, "Name"), FilterRows(False, 0, Relation.IS, ("Secret1",))],
    ),
    "an edit": quick_setup(people(town=TOWNS[1:] + TOWNS[1:2]), [EditCell(3, 0, "Secret")]),
    "a merge": quick_setup(people(town=TOWNS), [MergeLabels((0,), ("Secretville",), "North")]),
    "a value made missing": quick_setup(people(town=TOWNS), [TreatAsMissing((0,), ("Secretville",))]),
    "a notice": quick_setup(
        people(), notices=(Notice("In “amount”, Secret in row 3 is taken as missing.", quotes_cell=True),)
    ),
    "a rare answer among several": split(["Secret;Tea", *["Tea;Milk", "Milk", "Milk;Tea"] * ROWS][:ROWS]),
    "addresses as answers": split(["Secret@a.org;b@a.org", "b@a.org"] * (ROWS // 2)),
    "a class for each row": quick_setup(table(PEOPLE, amount=AMOUNTS)),
}


@pytest.mark.parametrize("name", LEAKS)
def test_individuals_appear_only_when_asked_for(name):
    assert "Secret" not in page_of(LEAKS[name]).html
    assert "Secret" in page_of(LEAKS[name], individuals=True).html


def test_an_outlier_is_reported_without_its_value():
    setup = quick_setup(table(CLASSES, salary=[7_654_321, *AMOUNTS[1:]]))
    assert "7,654,321" in page_of(setup, individuals=True).text
    page = page_of(setup)
    assert "“salary” holds values that look like slips" in page.text and "7,654,321" not in page.html


def test_a_class_of_one_row_is_neither_drawn_nor_tried():
    page = page_of(quick_setup(table(["rare", *CLASSES[1:]], amount=AMOUNTS)))
    assert "Drawn for 2 of the 3 classes" in page.text and "left out of the chances" in page.text
    assert [name for name, _ in page.tables["classes"]] == ["no", "yes"]


@pytest.mark.parametrize("individuals", [False, True])
def test_folders_and_what_the_file_says_of_itself_never_appear(individuals):
    data = replace(people(), name="C:\\Secret\\export", description="Collected by Secret.")
    html = page_of(quick_setup(data), individuals).html
    assert "data.arff" in html and "Secret" not in html and "someone/private" not in html


def test_what_many_rows_share_is_still_said():
    steps = [
        FilterRows(True, 0, Relation.IS, ("North", "South")),
        FilterRows(True, 1, Relation.ABOVE, ("8",)),
    ]
    text = page_of(
        quick_setup(people(town=TOWNS), steps, notices=(Notice("“amount” is read as fractions."),))
    ).text
    assert "“North” and “South”" in text and "amount is above 8" in text and "read as fractions" in text


def test_the_opening_case_is_never_a_whole_row():
    starts = [
        control["start"] for control in page_of(quick_setup(sample("weather.nominal"))).tables["controls"]
    ]
    assert len(starts) == 4 and starts.count(None) == 1


def test_the_confident_mistakes_come_with_their_rows_and_identifiers():
    setup = quick_setup(
        table(CLASSES, who=PEOPLE, x=[1, *(np.arange(1, ROWS) % 2)]), [ChangeType((0,), Kind.TEXT)]
    )
    assert "\n1Secret0noyes" in page_of(setup, True).text
    assert "most confident mistakes" not in page_of(setup).text


def test_no_rate_rests_on_a_row_or_two():
    amounts = [None, None, *AMOUNTS[2:]]
    towns = [None, "Secretville", "Secretville", *TOWNS[3:]]
    training = quick_setup(
        table([*CLASSES[:-2], "rare", "rare"], town=towns, amount=amounts)
    ).prepared.training
    for index in training.predictors:
        rates, full = (Privacy(individuals).rates(training, index) for individuals in (False, True))
        assert rates.sizes.min() >= 3 > full.sizes.min()
        assert rates.classes[1] == "rare" and rates.totals[1] == rates.counts[1].sum() == 0 < full.totals[1]
        assert (rates.totals - rates.counts.sum(axis=1)).sum() not in (1, 2)
        assert not {"Secretville", "other values", "not known"} & set(rates.groups)
