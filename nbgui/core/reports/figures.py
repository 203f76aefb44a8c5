"""A result's figures by name: Weka's per-class columns, and the command line's JSON."""

from dataclasses import fields
from typing import Any

import numpy as np

from nbgui.core.arrays import Floats
from nbgui.core.evaluation.evaluate import Result
from nbgui.core.evaluation.measures import Measure, fold_figures
from nbgui.core.evaluation.metrics import ClassMetrics, Metrics
from nbgui.core.evaluation.plan import Method
from nbgui.core.evaluation.score import score

# (Weka's heading, field of ClassMetrics, glossary key)
CLASS_COLUMNS = (
    ("TP Rate", "recall", "tp-rate"),
    ("FP Rate", "false_positive_rate", "fp-rate"),
    ("Precision", "precision", "class-precision"),
    ("Recall", "recall", "recall"),
    ("F-Measure", "f_measure", "f-measure"),
    ("MCC", "mcc", "mcc"),
    ("ROC Area", "roc_area", "roc-area"),
    ("PRC Area", "prc_area", "prc-area"),
)
OVERALL = (
    "accuracy",
    "kappa",
    "mean_absolute_error",
    "root_mean_squared_error",
    "relative_absolute_error",
    "root_relative_squared_error",
    "log_loss",
    "cost",
)


def class_figures(metrics: Metrics) -> Floats:
    """[class, one of CLASS_COLUMNS], and the weighted averages as a last line."""
    averages = metrics.weighted_averages
    return np.column_stack(
        [np.append(getattr(metrics.per_class, field), averages[field]) for _, field, _ in CLASS_COLUMNS]
    )


def figures(result: Result) -> dict[str, Any]:
    """Plain numbers and lists, with NaN for whatever is undefined."""
    metrics, found, labels = result.metrics, score(result), result.training.class_labels
    per_class = {
        field.name: getattr(metrics.per_class, field.name).tolist() for field in fields(ClassMetrics)
    }
    return {
        "class": result.training.class_attribute.name,
        **{name: getattr(metrics, name) for name in OVERALL},
        "correct": metrics.correct,
        "total": metrics.total,
        "accuracy_interval": [found.low, found.high],
        "baseline": {"class": labels[found.baseline_class], "accuracy": found.baseline},
        "confusion_matrix": metrics.confusion.tolist(),
        "per_class": [
            {"class": label, **{name: values[index] for name, values in per_class.items()}}
            for index, label in enumerate(labels)
        ],
        "weighted_averages": metrics.weighted_averages,
        "folds": fold_entries(*fold_figures(result)),
    }


def fold_columns(folds: Floats, tested: Floats) -> dict[str, Floats]:
    """From the arrays of Figures, with one place for each fold. Repeats and folds count from 1."""
    repeat, fold = np.indices(tested.shape).reshape(2, -1) + 1
    measures = {measure.value: folds[measure.place].ravel() for measure in Measure}
    return {"repeat": repeat, "fold": fold, "total": tested.ravel(), **measures}


def fold_entries(folds: Floats, tested: Floats) -> list[dict[str, float]]:
    columns = fold_columns(folds, tested)
    lines = zip(*(values.tolist() for values in columns.values()), strict=True)
    return [dict(zip(columns, line, strict=True)) for line in lines]


def prediction_lists(result: Result) -> dict[str, Any]:
    """In test order. A test file is tested in its own order, so it needs no row numbers."""
    predictions = result.predictions
    lists = {"probabilities": predictions.probabilities.T.tolist()}
    if result.plan.method is Method.TEST_FILE:
        return lists
    return {"rows": result.tested.row_numbers.take(predictions.rows).tolist(), **lists}
