"""Units, bounds, times, dates, tick boxes, choices, codes and missing words."""

import pytest

from nbgui.core.clock import Clock
from nbgui.core.data.dataset import Attribute, Kind
from nbgui.core.errors import UserError
from nbgui.core.io.table.retyping import labels_as_dates, labels_as_numbers
from tests.core.io.tables import columns, said


@pytest.fixture
def column(read):
    """The first attribute of a table with these cells, and the cells as they were read."""

    def column(cells, **options):
        source = read("v,class\n" + "".join(f'"{c}",{"ab"[n % 2]}\n' for n, c in enumerate(cells)), **options)
        return source.dataset.attributes[0], columns(source.dataset)["v"], said(source)

    return column


@pytest.mark.parametrize(
    ("cells", "unit", "values"),
    [
        (["61 kg", "70.5 Kg", "80", "NA", "9 kg"], "kg", [61, 70.5, 80, None, 9]),
        (["10,46 zł", "1 200,00 zł"], "zł", [10.46, 1200]),
        (["-$5", "($7.50)", "$1,200.25"], "$", [-5, -7.5, 1200.25]),
        (["-3°C", "21°C"], "°C", [-3, 21]),
        (["1kg", "2kg", "3kg", "4kg", "5kg"], "kg", [1, 2, 3, 4, 5]),
        (["< 1 year", "2 years", "3 years", "10+ years"], "years", [1, 2, 3, 10]),
        (["<0,5", "1,25", "3", ">100"], "", [0.5, 1.25, 3, 100]),
        (["1", "2", "5+"], "", [1, 2, 5]),
        (["1", "1,5", "2", "2,5", "5"], "", [1, 1.5, 2, 2.5, 5]),
        (["1,6", "1,8", "2"], "", [1.6, 1.8, 2]),
    ],
)
def test_numbers(column, cells, unit, values):
    attribute, read, notices = column(cells)
    assert (attribute.unit, read) == (unit, values)
    assert ("bound" in notices) == any(sign in "".join(cells) for sign in "<+")


@pytest.mark.parametrize(
    "cells",
    [
        ["3G", "4G", "5G"],
        ["<=50K", ">50K"],
        ["<18", "18-64", "65+"],
        ["1", "2", "2a", "3a"],
        ["5 kg", "6 kg", "7 lb", "9 lb"],
        ["1", "2", "1,2", "3"],
        ["1,2,3", "2", "3,1"],
        ["1"] * 12 + ["1;2"],
        ["008.5", "250.1", "250.10", "E849.0", "401.9", "428.0"],
    ],
)
def test_labels_that_look_like_numbers(column, cells):
    assert column(cells * 2)[1] == cells * 2


def test_a_unit_or_a_bound_far_down_counts_and_another_unit_is_named(column):
    _, read, notices = column([f"{n}.5" for n in range(1_100)] + ["<0.5", "7 kg", "8 kg", "9 lb"])
    assert read[-4:] == [0.5, 7, 8, None]
    assert "“9 lb” in row 1,105" in notices


@pytest.mark.parametrize(
    ("cells", "clock", "hours"),
    [
        (["08:30", "2:15 PM", "12:00 am"], Clock.TIME_OF_DAY, [8.5, 14.25, 0]),
        (["36:00", "1:30"], Clock.DURATION, [36, 1.5]),
        (["1 days 02:00:00", "0 days 00:30:00"], Clock.DURATION, [26, 0.5]),
        (["45:00", "1:30:00"], Clock.DURATION, [0.75, 1.5]),
        (["0:36.0", "1:12.0"], Clock.DURATION, [0.01, 0.02]),
    ],
)
def test_times(column, cells, clock, hours):
    attribute, read, _ = column(cells)
    assert (attribute.clock, read) == (clock, hours)


def test_dates_of_stata_sas_and_google_forms(column):
    cells = ["01mar2021 14:30:00", "01MAR21:14:30:00", "2021/03/01 3:30:00 PM GMT+1"]
    cells += ["2021/03/01 2:30:00 p.m. EST", "Monday, March 1, 2021 at 2:30 PM"]
    assert column(cells)[1] == ["2021-03-01T14:30:00"] * 5


@pytest.mark.parametrize("tick", ["Tea", "1"])
def test_a_blank_in_a_tick_box_is_an_answer(column, tick):
    assert column([tick, "", tick])[1] == [tick, "not ticked", tick]
    assert column([tick, "", tick.upper()])[1][1] == "not ticked"
    assert column([tick, "?", tick])[1][1] is None


def test_someone_who_ticked_nothing_is_a_row(read):
    assert read("tea,back\n" + "x,x\n,\nx,\n" * 2).dataset.row_count == 6


@pytest.mark.parametrize(
    ("word", "labels", "stays"),
    [
        (".", "uv", False),
        (".a", "uv", False),
        ("-", "uv", False),
        ("-", ["+", "++"], True),
        ("NA", ["EU", "APAC"], True),
        ("NA", ["YES", "NO"], False),
    ],
)
def test_a_word_that_is_missing_among_numbers(read, word, labels, stays):
    text = f"x,v\n1.5,{labels[0]}\n{word},{labels[1]}\n2,{word}\n"
    assert columns(read(text).dataset)["v"][2] == (word if stays else None)
    assert columns(read(text, kinds={"v": Kind.NOMINAL}).dataset)["v"][2] == word


def test_an_error_is_never_a_label(column):
    assert column(["u", "#NULL!", "w"])[1] == ["u", None, "w"]


def test_a_class_keeps_its_units_and_bounds(read):
    source = read("x,kids\n" + "1.5,0\n2,1\n3,2+\n" * 2)
    assert source.dataset.attributes[source.target].labels == ("0", "1", "2+")


@pytest.mark.parametrize("kind", [Kind.NUMERIC, Kind.DATE])
def test_a_type_that_would_blank_the_column_is_refused(column, kind):
    with pytest.raises(UserError, match="None of the cells in “v”"):
        column(["red", "blue"], kinds={"v": kind})


def test_a_type_that_is_set_wins(column):
    assert column(["3G", "4G"], kinds={"v": Kind.NUMERIC})[1] == [3, 4]
    assert column(["3 kg", "4 kg"], kinds={"v": Kind.NOMINAL})[1] == ["3 kg", "4 kg"]


def test_labels_are_retyped_by_the_same_rules():
    weights = labels_as_numbers(Attribute.nominal("w", ["61,5 kg", None, "heavy", "70 kg"]))
    assert (weights.unit, [weights.cell_text(row) for row in range(4)]) == ("kg", ["61.5", None, None, "70"])
    days = labels_as_dates(Attribute.nominal("d", ["01/02/2024", "25/03/2024"]))
    assert days.cell_text(0) == "2024-02-01"
    assert labels_as_dates(Attribute.nominal("d", ["01/02/2024"])).missing.all()
