"""Write a synthetic classification table as ARFF or CSV, for timing. Needs numpy only.

Columns cycle through five kinds: bell-shaped, skewed, two-humped, small counts, nominal.
"""

import argparse
from pathlib import Path

import numpy as np

LABELS = np.array(["north", "east", "south", "west", "centre", "abroad"])
BLOCK_CELLS = 1_000_000


def column(index: int, shift: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    size = len(shift)
    match index % 5:
        case 0:
            values = rng.normal(50 + 4 * shift, 10).round(4)
        case 1:
            values = rng.lognormal(3 + 0.2 * shift, 0.6).round(2)
        case 2:
            values = rng.normal(rng.choice([-1, 1], size) * (2 + 0.4 * shift), 1).round(6)
        case 3:
            values = rng.poisson(6 + shift)
        case _:
            values = LABELS[rng.binomial(len(LABELS) - 1, 0.5 + 0.1 * shift)]
    return values.astype(str)


def header(columns: int, classes: np.ndarray, arff: bool) -> str:
    if not arff:
        return ",".join([f"a{i}" for i in range(columns)] + ["class"]) + "\n"
    kinds = ["{" + ",".join(LABELS) + "}" if i % 5 == 4 else "numeric" for i in range(columns)]
    lines = [f"@attribute a{i} {kind}" for i, kind in enumerate(kinds)]
    return "\n".join(
        ["@relation synthetic", *lines, "@attribute class {" + ",".join(classes) + "}", "@data\n"]
    )


def make_data(
    path: Path, rows: int = 100_000, columns: int = 20, classes: int = 3, missing: float = 0.02, seed: int = 0
) -> None:
    rng = np.random.default_rng(seed)
    arff = path.suffix == ".arff"
    blank = "?" if arff else ""
    names = np.array([f"c{i}" for i in range(classes)])
    shifts = rng.uniform(-1, 1, (columns, classes))
    block = max(1, BLOCK_CELLS // columns)
    with path.open("w", encoding="utf-8", newline="\n") as out:
        out.write(header(columns, names, arff))
        for start in range(0, rows, block):
            actual = rng.integers(classes, size=min(block, rows - start))
            cells = [
                np.where(rng.random(len(actual)) < missing, blank, column(i, shifts[i, actual], rng)).tolist()
                for i in range(columns)
            ]
            out.writelines(",".join(row) + "\n" for row in zip(*cells, names[actual].tolist(), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, argument_default=argparse.SUPPRESS)
    parser.add_argument("path", type=Path, help="ends in .arff or .csv")
    for name in ("--rows", "--columns", "--classes", "--seed"):
        parser.add_argument(name, type=int)
    parser.add_argument("--missing", type=float, help="share of cells")
    make_data(**vars(parser.parse_args()))


if __name__ == "__main__":
    main()
