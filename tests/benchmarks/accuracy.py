"""Auto and Classic on every table in a folder: `python -m tests.benchmarks.accuracy FOLDER`."""

import sys
from pathlib import Path

import numpy as np

from nbgui.core.bayes.options import AUTO, ModelOptions
from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.evaluation.evaluate import evaluate
from nbgui.core.evaluation.plan import Plan
from nbgui.core.io.read import read_file
from nbgui.core.reports.weighing import sure_and_wrong
from tests.benchmarks.inputs import heading, line


def figures(path, options):
    """Accuracy, log loss, and the shares of the rows that it is sure of, and sure of and wrong on."""
    source = read_file(path)
    result = evaluate(TrainingData(source.dataset, source.target), options, Plan())
    made = result.predictions
    chances = np.take_along_axis(made.probabilities, made.actual[None], axis=0)[0]
    loss = np.average(-np.log(np.maximum(chances, 1e-6)), weights=made.weights)
    return result.metrics.accuracy, loss, *np.divide(sure_and_wrong(made), result.metrics.total)


tables = sorted(Path(sys.argv[1]).glob("*.arff*"))
heading(f"Means over {len(tables)} tables", "Model", "Accuracy", "Log loss", "Wrong when 99% sure")
for name, options in {"Auto": AUTO, "Classic": ModelOptions()}.items():
    accuracy, loss, sure, wrong = np.mean([figures(path, options) for path in tables], axis=0)
    line(name, f"{accuracy:.1%}", f"{loss:.2f}", f"{wrong / sure:.1%}")
