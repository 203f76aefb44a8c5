import numpy as np
import pytest

from nbgui.core.data.dataset import Attribute, Dataset
from nbgui.core.data.summary import ValueCounts
from nbgui.core.io.read import read_file
from nbgui.core.steps.checks import check_data
from nbgui.core.steps.checks.swallowing import swallowed_span
from nbgui.core.steps.checks.values import _is_crowded
from nbgui.core.steps.columns import LeaveOut, TreatAsMissing
from nbgui.core.steps.learned import Discretize
from nbgui.core.steps.prepare import prepare
from nbgui.core.steps.recipe import Recipe
from nbgui.core.steps.rows import DropDuplicates, FilterRows, Relation
from tests.tables import sample, table

ROWS = 200
RNG = np.random.default_rng(0)
CLASSES = RNG.choice(["a", "b"], ROWS).tolist()
NOISE = RNG.normal(50, 10, (3, ROWS)).round(2)


def check(dataset, *steps):
    recipe = Recipe(len(dataset.attributes) - 1)
    for step in steps:
        recipe = recipe.adding(step)
    return check_data(prepare(dataset, recipe))


def made(classes=CLASSES, **columns):
    return table(classes, **columns, u=NOISE[1], v=NOISE[2])


def starting(*cells):
    return [*cells, *NOISE[0][len(cells) :]]


@pytest.mark.parametrize(
    "name", ["iris", "vote", "weather.nominal", "weather.numeric", "contact-lenses", "credit-g", "soybean"]
)
def test_clean_data_is_left_in_peace(name):
    assert check(sample(name)) == ()


def test_the_zeros_of_diabetes_are_found_but_not_the_honest_ones():
    findings = check(sample("diabetes"))
    assert [finding.sentence.split()[0] for finding in findings] == ["insu", "skin", "pres", "mass", "plas"]
    assert findings[0].sentence.startswith("insu is 0 in 374 rows")


@pytest.mark.parametrize(
    "values",
    [
        RNG.poisson(3, ROWS),
        RNG.exponential(5, ROWS).round(1) * (RNG.random(ROWS) < 0.5),
        NOISE[0] * (RNG.random(ROWS) < 0.1),
        RNG.integers(-1, 2, ROWS),
        RNG.integers(60, 100, ROWS),
        RNG.lognormal(0, 1.5, ROWS),
        RNG.integers(0, 10**6, ROWS),
        RNG.choice(["NA", "EU", "AS"], ROWS).tolist(),
        RNG.choice(["none", "some"], ROWS).tolist(),
    ],
)
def test_honest_columns_raise_no_alarm(values):
    assert check(made(x=values)) == ()


@pytest.mark.parametrize(
    ("dataset", "words", "fix"),
    [
        (made(x=starting(-999, -999)), "-999 in 2 rows", TreatAsMissing((0,), ("-999",))),
        (made(x=[99, *RNG.integers(1, 6, ROWS - 1)]), "99 in 1 row", TreatAsMissing((0,), ("99",))),
        (made(x=starting(-1, -1, -1)), "-1 in 3 rows", TreatAsMissing((0,), ("-1",))),
        (made(x=["N/A", *"pq" * 99, "p"]), "“N/A” in 1 row", TreatAsMissing((0,), ("N/A",))),
        (made(x=starting(5e6)), "5,000,000 in 1 row, so far", TreatAsMissing((0,), ("5000000",))),
        (made(x=starting(*np.arange(1, 31) * 1e6)), "long tail", Discretize((0,))),
        (made(x=RNG.permutation(ROWS) + 1000), "identifier", LeaveOut((0,))),
        (made(customer_id=RNG.integers(0, 10**9, ROWS)), "identifier", LeaveOut((0,))),
        (made(x=[f"p{row}" for row in range(ROWS)]), "identifier", LeaveOut((0,))),
        (made(x=[7] * ROWS, y=["k"] * ROWS), "x and y have only one value", LeaveOut((0, 1))),
        (made(x=starting(*[None] * 150)), "missing in 75%", LeaveOut((0,))),
        (made(x=[label.upper() for label in CLASSES]), "gives the class away", LeaveOut((0,))),
        (made(x=NOISE[0] + [100 * (label == "a") for label in CLASSES]), "away", LeaveOut((0,))),
        (made(x=NOISE[0]).take(np.arange(ROWS + 2) % ROWS), "2 rows repeat", DropDuplicates()),
        (made(["c", *CLASSES[1:]]), "“c” has only 1 row", FilterRows(False, 2, Relation.IS, ("c",))),
        (made([None, *CLASSES[1:]]), "missing in 1 row", FilterRows(False, 2, Relation.MISSING)),
    ],
)
def test_each_fault_has_one_finding_and_its_fix_ends_it(dataset, words, fix):
    (finding,) = check(dataset)
    assert words in finding.sentence
    assert finding.fix == fix or (type(fix) is LeaveOut and finding.fix.attributes == fix.attributes)
    assert check(dataset, fix) == ()


def test_zeros_that_mark_a_class_are_honest():
    assert not any("is 0" in finding.sentence for finding in check(sample("segment-challenge")))
    assert not any("is 0" in finding.sentence for finding in check(sample("glass")))


def test_a_survey_that_was_pasted_twice_is_found():
    vote = sample("vote")
    assert [finding.fix for finding in check(vote.take(np.arange(870) % 435))] == [DropDuplicates()]


def test_an_outlier_does_no_harm_once_the_attribute_is_cut():
    assert check(made(x=starting(5e6)), Discretize((0,))) == ()


@pytest.mark.parametrize(
    "values", [[], [1], [None, None], [np.inf, -np.inf, 0], [-1.7e308, 0, 1, 2, 1.7e308], [1e-300, 0, 3e-300]]
)
def test_awkward_columns_give_readable_findings(values):
    attribute = Attribute.numeric("x", values)
    for dataset in Dataset("", (attribute,)), table("a" * len(values), x=values):
        assert not any("nan" in finding.sentence for finding in check(dataset))


@pytest.mark.parametrize(
    ("others", "found"), [(("EMEA", "APAC", "LATAM"), 0), (("DE", "FR", "US"), 0), (("YES", "NO", "NO"), 1)]
)
def test_na_among_codes_is_a_code(others, found):
    assert len(check(made(region=["NA", *others] * (ROWS // 4)))) == found


def test_spellings_are_merged_into_the_commonest_in_one_step():
    plans = ["BASIC", "Basic", "Basic", "basic ", "pro", "Pro", "Pro", "Pro"] * (ROWS // 8)
    data = made(["Yes", *(["yes", "no"] * ROWS)[: ROWS - 1]], plan=plans)
    fixes = [finding.fix for finding in check(data) if finding.remedy == "Merge them"]
    merged = fixes[1].apply(fixes[0].apply(data, 3), 3)
    assert [set(merged.attributes[at].labels) for at in (0, 3)] == [{"Basic", "Pro"}, {"yes", "no"}]
    assert check(data, *fixes) == ()


def test_labels_that_a_header_declares_apart_are_not_merged(tmp_path):
    rows = "".join(f"{x},{label}\n" for x, label in zip(NOISE[0], ["hid", "hId"] * 100, strict=True))
    heads = {"a.arff": "@relation r\n@attribute x real\n@attribute c {hid,hId}\n@data\n", "a.csv": "x,c\n"}
    remedies = []
    for name, head in heads.items():
        (tmp_path / name).write_text(head + rows)
        source = read_file(tmp_path / name)
        remedies.append([f.remedy for f in check_data(prepare(source.dataset, Recipe(1)), source=source)])
    assert remedies == [[], ["Merge them"]]


@pytest.mark.parametrize("columns", [2, 3, 6])
def test_one_point_that_repeats_very_often_is_found(columns):
    rng = np.random.default_rng(1)
    cells = rng.normal(size=(columns, 5000)).round(3)
    cells[:, :1500] = 0.25
    data = table(["a"] * 4800 + ["b"] * 200, **{f"x{at}": values for at, values in enumerate(cells)})
    assert [finding.fix for finding in check(data)] == [DropDuplicates()]


def test_repeats_that_are_few_or_that_chance_gives_are_passed_over():
    rng = np.random.default_rng(1)
    classes, cells = rng.choice(["a", "b"], 1337).tolist(), rng.normal(50, 9, (3, 1337))
    assert check(table(classes, x=cells[0], y=cells[1], z=cells[2]).take(np.arange(1338) % 1337)) == ()
    assert check(table(classes, x=cells[0].round(), y=cells[1].round())) == ()


def test_the_quick_test_for_crowding_lets_every_swallowed_column_through():
    chance, swallowed = np.random.default_rng(0), 0
    for _ in range(300):
        values = chance.lognormal(0, chance.uniform(0.5, 4), chance.integers(20, 400))
        counts = ValueCounts.of(Attribute.numeric("a", values.round(chance.integers(1, 4))))
        if swallowed_span(counts):
            swallowed += 1
            assert _is_crowded(counts)
    assert 50 < swallowed < 290
