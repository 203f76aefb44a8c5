"""Small seeded tables that hold what the samples lack: weights, and gaps of every kind."""

from pathlib import Path

import numpy as np

FOLDER = Path(__file__).parent
COLOURS = np.array(["red", "green", "blue"])
CLASSES = np.array(["low", "middle", "high"])
ROW_WEIGHTS = [0, 0.1, 0.25, 0.7, 1, 1, 1, 1.5, 2, 3.3]
ATTRIBUTE_WEIGHTS = [0.5, 2, 0, 1.5, 1]
TABLES = {
    "row-weights": {"row_weights": True},
    "attribute-weights": {"attribute_weights": True},
    "gaps": {"gaps": True},
    "unlabelled": {"row_weights": True, "attribute_weights": True, "gaps": True, "unlabelled": True},
}


def write_tables():
    for seed, (name, features) in enumerate(TABLES.items()):
        rng = np.random.default_rng(seed)
        _write(name, 80, rng, **features)
        _write(f"{name}-test", 30, rng, **features)


def _write(name, rows, rng, row_weights=False, attribute_weights=False, gaps=False, unlabelled=False):
    lines = [",".join(row) for row in _cells(rows, rng, gaps, unlabelled)]
    if row_weights:
        lines = [f"{line},{{{rng.choice(ROW_WEIGHTS):g}}}" for line in lines]
    text = "\n".join([*_header(name, attribute_weights, gaps), *lines]) + "\n"
    (FOLDER / f"{name}.arff").write_text(text, encoding="utf-8", newline="\n")


def _header(name, attribute_weights, gaps):
    attributes = [
        "bell numeric",
        "skewed numeric",
        "count numeric",
        "colour {red,green,blue,grey}",
        "patchy numeric",
    ]
    if attribute_weights:
        attributes = [
            f"{line} {{{weight}}}" for line, weight in zip(attributes, ATTRIBUTE_WEIGHTS, strict=True)
        ]
    attributes.append("class {low,absent,middle,high}" if gaps else "class {low,middle,high}")
    declarations = [f"@attribute {line}" for line in attributes]
    return ["% Synthetic, written by make_tables.py.", f"@relation {name}", *declarations, "@data"]


def _cells(rows, rng, gaps, unlabelled):
    actual = rng.choice(3, rows, p=[0.45, 0.35, 0.2])
    columns = [
        rng.normal(3 * actual - 2, 1.5).round(2),
        rng.lognormal(1 + 0.6 * actual, 0.5).round(3),
        rng.poisson(3 + 2 * actual),
        COLOURS[rng.binomial(2, 0.2 + 0.3 * actual)],
        rng.normal(actual - 1, 2).round(1),
        CLASSES[actual],
    ]
    cells = np.column_stack([column.astype(str) for column in columns])
    cells[:, :-1][rng.random((rows, 5)) < (0.15 if gaps else 0.04)] = "?"
    if gaps:
        cells[actual == 2, 4] = "?"  # a class with no values for an attribute
    if unlabelled:
        cells[rng.random(rows) < 0.1, -1] = "?"
    return cells
