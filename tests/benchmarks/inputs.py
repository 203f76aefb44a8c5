"""The tables that are timed. They are generated once, into the temporary folder."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from nbgui.core.bundled import sample_path
from tests.benchmarks.make_data import make_data

FOLDER = Path(tempfile.gettempdir()) / "nbgui-benchmarks"
LETTERS = str.maketrans("0123456789", "aeioubkmrt")


def write_numbers(path, values, classes, style):
    names = [f"c{i}" for i in range(classes.max() + 1)]
    with path.open("w") as out:
        out.write("@relation synthetic\n")
        out.writelines(f"@attribute a{i} numeric\n" for i in range(values.shape[1]))
        out.write(f"@attribute class {{{','.join(names)}}}\n@data\n")
        np.savetxt(out, np.column_stack([values, classes]), [style] * values.shape[1] + ["c%d"], ",")


def small_integers(path):
    rng = np.random.default_rng(0)
    classes = rng.integers(26, size=20_000)
    write_numbers(path, rng.binomial(15, rng.uniform(0.2, 0.7, (26, 16))[classes]), classes, "%d")


def all_distinct(path):
    """The hardest case for the tallies: hardly a value occurs twice."""
    rng = np.random.default_rng(0)
    classes = rng.integers(2, size=1_000_000)
    write_numbers(path, rng.normal(rng.uniform(-0.3, 0.3, (2, 20))[classes]), classes, "%.9f")


def one_decimal(path):
    rng = np.random.default_rng(0)
    classes = rng.integers(3, size=2_000)
    write_numbers(path, rng.normal(rng.uniform(-0.3, 0.3, (3, 5_000))[classes]), classes, "%.1f")


def weighted(path, **shape):
    make_data(path, **shape)
    header, rows = path.read_text().split("@data\n")
    weights = np.random.default_rng(0).uniform(0.1, 3, shape["rows"])
    lines = (f"{row},{{{weight:.3f}}}\n" for row, weight in zip(rows.splitlines(), weights, strict=True))
    path.write_text(f"{header}@data\n{''.join(lines)}")


def messages(path, rows=50_000):
    """Twenty words each, from a vocabulary that is used unevenly, and a little differently by each class."""
    rng = np.random.default_rng(0)
    classes = rng.integers(2, size=rows)
    ranks = np.minimum(rng.zipf(1.2, (rows, 20)), 30_000) + classes[:, None] * (rng.random((rows, 20)) < 0.1)
    words = np.array([str(rank).translate(LETTERS) for rank in range(100, 30_102)])
    with path.open("w") as out:
        out.write("message,length,class\n")
        for own, kind in zip(words[ranks], classes, strict=True):
            out.write(f"{(text := ' '.join(own))},{len(text)},c{kind}\n")


# name: (description, maker)
SHAPES = {
    "ten million": ("10,000,000 × 20", partial(make_data, rows=10_000_000)),
    "million": ("1,000,000 × 20", partial(make_data, rows=1_000_000)),
    "distinct": ("1,000,000 × 20, all values distinct", all_distinct),
    "tall": ("700,000 × 26", partial(make_data, rows=700_000, columns=26)),
    "large": ("100,000 × 20", partial(make_data, rows=100_000)),
    "medium": ("20,000 × 20", partial(make_data, rows=20_000)),
    "wide": ("2,000 × 5,000", partial(make_data, rows=2_000, columns=5_000)),
    "wider": ("500 × 20,000", partial(make_data, rows=500, columns=20_000)),
    "squarer": ("10,000 × 1,000", partial(make_data, rows=10_000, columns=1_000)),
    "coarse": ("2,000 × 5,000 with one decimal and no gaps", one_decimal),
    "letters": ("20,000 × 16 small integers, 26 classes", small_integers),
    "classes": ("10,000 × 10, 1,000 classes", partial(make_data, rows=10_000, columns=10, classes=1_000)),
    "messages": ("50,000 messages", messages),
    "thousand": ("1,000 × 20", partial(make_data, rows=1_000)),
    "ten thousand": ("10,000 × 20", partial(make_data, rows=10_000)),
    "thousand weighted": ("1,000 × 20 with row weights", partial(weighted, rows=1_000)),
    "ten thousand weighted": ("10,000 × 20 with row weights", partial(weighted, rows=10_000)),
    "large weighted": ("100,000 × 20 with row weights", partial(weighted, rows=100_000)),
}


def title(name):
    return SHAPES[name][0] if name in SHAPES else name


def path(name, extension=".arff"):
    if name not in SHAPES:
        return sample_path(name)
    extension = ".csv" if name == "messages" else extension
    made = FOLDER / f"{name}{extension}"
    if not made.exists():
        FOLDER.mkdir(exist_ok=True)
        SHAPES[name][1](unfinished := made.with_stem("unfinished"))
        unfinished.rename(made)
    return made


def heading(title, *columns):
    print(f"\n### {title}\n")
    line(*columns)
    line(*["---"] * len(columns))


def line(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def seconds(value):
    return f"{value * 1000:.0f} ms" if value < 0.1 else f"{value:.2f} s" if value < 10 else f"{value:.1f} s"
