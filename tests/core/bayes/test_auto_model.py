"""Auto as the rest of the program sees it: tested, drawn, explained and saved."""

import json
from dataclasses import replace

import numpy as np
import pytest

from nbgui.cli import main
from nbgui.core.bayes.options import AUTO, CutRule, ModelOptions, Treatment
from nbgui.core.bayes.trainer import Trainer, train
from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.bundled import sample_path
from nbgui.core.evaluation.evaluate import TooManyFolds, evaluate
from nbgui.core.evaluation.plan import Plan
from nbgui.core.insight.case import case_of_row
from nbgui.core.insight.densities.gallery import Gallery
from nbgui.core.insight.explain import explain
from nbgui.core.insight.remarks import term_remark
from nbgui.core.project.load import load_project
from nbgui.core.reports.arithmetic import Arithmetic
from tests.core.project.test_project import VERSION_1
from tests.tables import random_table, sample, table, training_of

FIXED = AUTO.overriding(0, "kernel").weighing(2, 0.5)


def crossed(rows=600):
    """The class shows only in x and y together."""
    x, y, noise = np.random.default_rng(0).normal(size=(3, rows))
    return table(["ab"[int(side)] for side in x * y > 0], x=x, y=y, noise=noise)


@pytest.mark.parametrize("options", [AUTO, FIXED])
@pytest.mark.parametrize("weighted", [False, True])
def test_a_fold_is_the_model_of_its_training_rows(options, weighted):
    treatments = {1: Treatment(cut=CutRule()), 3: Treatment(fill_mode=True)}
    training = TrainingData(random_table(5, 200, weighted=weighted), 4, treatments)
    result = evaluate(training, options, Plan(folds=3))
    made = result.predictions
    for fold in range(3):
        alone = result.model_of_fold(fold).predict(training.table.take(made.rows[made.folds == fold]))
        np.testing.assert_allclose(made.probabilities[:, made.folds == fold], alone, atol=1e-6)


def test_the_classic_options_change_nothing():
    training, others = training_of(random_table(1, weighted=True)), {"smoothing": 0, "weka_rounding": True}
    ours, theirs = (evaluate(training, options, Plan()) for options in (AUTO, replace(AUTO, **others)))
    assert np.array_equal(ours.predictions.probabilities, theirs.predictions.probabilities)


def test_what_the_user_fixes_is_kept():
    model = train(training_of(sample("diabetes")), FIXED)
    assert (model.term(0).title, model.term(2).weight) == ("Kernel", 0.5)
    assert 0 < model.term(0).weight < 1
    assert term_remark(model, (0,)).startswith("You chose Kernel. It counts for 0.")
    assert term_remark(model, (2,)).endswith("It counts for 0.5: that weight is fixed.")


def test_a_copy_is_said_to_repeat_its_original():
    data = sample("diabetes")
    data = data.with_attributes({2: replace(data.attributes[1], name="copy")})
    assert "of it repeats “plas”" in term_remark(train(training_of(data), AUTO), (2,))


@pytest.mark.parametrize("name", ["diabetes", "glass", "segment-challenge"])
def test_each_drawn_density_adds_up_to_one_with_its_piles(name):
    gallery = Gallery(Trainer(training_of(sample(name))))
    drawn = [gallery.picture(index, AUTO).estimate for index in gallery.training.predictors]
    for density in (each for each in drawn if hasattr(each, "curves")):
        area = np.trapezoid(density.curves, density.layout.places(density.x))
        piled = density.piles.shares.sum(axis=1) if density.piles else 0
        assert (area + piled)[density.known] == pytest.approx(1, abs=0.02), density.name


def test_the_chance_by_one_attribute_alone_follows_the_data_whatever_its_weight():
    gallery = Gallery(Trainer(training_of(sample("diabetes"))))
    plas, classes = gallery.training.table.attributes[1].values, gallery.training.classes
    drawn, light = (gallery.picture(1, options).estimate for options in (AUTO, AUTO.weighing(1, 0.1)))
    assert drawn.priors == pytest.approx([500 / 768, 268 / 768])
    assert np.array_equal(drawn.chances, light.chances)
    chances = np.interp(plas[plas >= 160], drawn.x, drawn.chances[1])
    assert chances.mean() == pytest.approx(classes[plas >= 160].mean(), abs=0.1)


def test_a_pile_is_a_spike_and_a_long_tail_gets_a_logarithmic_axis():
    rng, sides = np.random.default_rng(0), np.arange(2000) % 2
    amounts = rng.lognormal(sides, 1.5) * (rng.random(2000) > 0.3)
    gallery = Gallery(Trainer(training_of(table(["ab"[side] for side in sides], amount=amounts))))
    drawn = gallery.picture(0, AUTO).estimate
    assert drawn.piles.values.tolist() == [0]
    assert drawn.piles.shares[:, 0] == pytest.approx(0.3, abs=0.04)
    assert drawn.layout.knee > 0 and drawn.layout.span[1] > amounts.max()
    assert gallery.picture(0, AUTO, whole=True).estimate.layout.knee == 0


def test_the_bars_and_the_arithmetic_add_up_to_the_chance():
    training = training_of(crossed())
    model = train(training, AUTO)
    assert model.pairs[0] == (0, 1)
    for row in range(5):
        told = explain(model, case_of_row(training.table, row, training.predictors))
        chances, sums = model.predict(training.table)[:, row], Arithmetic(told)
        assert told.contrast(0, 1).pushes[0][0] == (0, 1)
        assert told.contrast(0, 1).total == pytest.approx(np.log(chances[0] / chances[1]))
        factors = [[sums.prior(c), *(sums.factor(at, c) for at in range(len(told.terms)))] for c in (0, 1)]
        products = np.prod([[float(each.result) for each in own] for own in factors], axis=1)
        assert products / products.sum() == pytest.approx(chances, abs=2e-3)
        for each in (each for each in factors[0][1:] if each.above):
            worked = (float(each.above) / float(each.below or 1)) ** float(each.power or 1)
            assert worked == pytest.approx(float(each.result), rel=5e-3)


def test_leaving_one_out_is_refused_at_once_where_it_would_take_long():
    assert evaluate(training_of(sample("contact-lenses")), AUTO, Plan(leave_one_out=True)).metrics.total == 24
    with pytest.raises(
        TooManyFolds, match=r"30,000 folds afresh, which would take about \d+ (minutes|hours)"
    ):
        evaluate(training_of(crossed(30_000)), AUTO, Plan(leave_one_out=True))


def test_any_classic_option_implies_classic(capsys):
    def correct(*words):
        assert main(["evaluate", str(sample_path("glass")), "--json", *words]) == 0
        return json.loads(capsys.readouterr().out)["correct"]

    assert correct() == correct("--model", "auto") > 150
    for words in ("--model classic", "--smoothing 1", "--no-weka-rounding", "--numeric normal"):
        assert correct(*words.split()) == 104
    with pytest.raises(SystemExit):
        correct("--model", "auto", "--prior", "uniform")
    assert "--prior goes only with --model classic" in capsys.readouterr().err


def test_a_project_of_format_1_opens_as_classic():
    project = load_project(VERSION_1)
    assert {setup.options.model for setup in (project.setup, *(run.setup for run in project.runs))} == {
        ModelOptions().model
    }
