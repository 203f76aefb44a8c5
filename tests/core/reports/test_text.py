import re

import numpy as np
import pytest

from nbgui.core.actions.testing import run_test
from nbgui.core.bayes.options import ModelOptions
from nbgui.core.bayes.registry import FAMILIES
from nbgui.core.bayes.trainer import train
from nbgui.core.reports.model_table import model_table
from nbgui.core.reports.text import run_text
from tests.setups import setup_of
from tests.tables import sample, table, training_of


def lines_of(dataset, **settings):
    run = run_test(setup_of(dataset, **settings))
    return run_text(run, train(run.outcome.training, run.outcome.options)).splitlines()


def test_the_figures_are_those_that_weka_prints():
    lines = [" ".join(line.split()) for line in lines_of(sample("weather.numeric"))]
    expected = [
        "(0.63) (0.38)",
        "sunny 3.0 4.0",
        "[total] 12.0 8.0",
        "mean 72.9697 74.8364",
        "std. dev. 5.2304 7.384",
        "Correctly Classified Instances 9 64.2857 %",
        "Root relative squared error 110.051 %",
        "0.889 0.800 0.667 0.889 0.762 0.122 0.444 0.633 yes",
        "Weighted Avg. 0.643 0.554 0.607 0.643 0.592 0.122 0.444 0.548",
        "8 1 | a = yes",
    ]
    assert [line for line in expected if line not in lines] == []


@pytest.mark.parametrize("numeric", FAMILIES)
def test_awkward_data_shows_no_nan(numeric):
    data = table(["a\nb", "日本"] * 6, tiny=[1e-300, 3e-300] * 6, huge=[1e300, None] * 6, none=[None] * 12)
    text = "\n".join(lines_of(data, options=ModelOptions(numeric)))
    assert not re.search(r"\b(nan|inf)\b", text)
    assert "a = a b" in text


def test_a_class_without_rows_has_question_marks():
    line = next(line for line in lines_of(sample("glass")) if line.endswith("  vehic wind non-float"))
    assert line.split()[0] == "?"


def test_classes_past_z_get_two_letters_and_long_lists_are_cut():
    data = table([f"c{row % 28:02}" for row in range(700)], name=[f"n{row}" for row in range(700)])
    lines = lines_of(data)
    assert lines[-1].endswith("ab = c27")
    assert "  … and 200 more labels" in lines


def test_the_model_table_has_raw_counts_beside_smoothed_ones():
    figures = model_table(train(training_of(sample("weather.nominal")), ModelOptions()))
    outlook = figures.matching("OUTL")
    assert figures.raw[outlook].tolist() == [[2, 3], [4, 0], [3, 2], [9, 5]]
    assert figures.values[outlook].tolist() == [[3, 4], [5, 1], [4, 3], [12, 8]]
    np.testing.assert_allclose(figures.chances[outlook[0]], [3 / 12, 4 / 8])
    np.testing.assert_allclose(figures.values[figures.matching("prior")], [[10, 6], [10 / 16, 6 / 16]])
