"""Record Weka 3.9.7's answers in the *.json.gz files here: `python -m tests.golden.record`.

Each file is a list of cases with the keys data (a path from the checkout), scheme (a name in
weka.SCHEMES), arguments (class, folds, split, test, seed; 10 folds and seed 1 unless given), command
(the request to Reference.java) and answer. Probabilities are rounded to 11 decimals.
"""

import gzip
import json
import shlex
from itertools import product
from pathlib import Path

from tests.benchmarks import weka
from tests.golden.make_tables import TABLES, write_tables

FOLDER = Path(__file__).resolve().parent
CHECKOUT = FOLDER.parents[1]
DECIMALS = 11
ESTIMATORS = ["normal", "kernel", "discretize"]
FILTERS = [scheme for scheme in weka.SCHEMES if scheme not in ESTIMATORS]
NOMINAL = ["weather.nominal", "contact-lenses", "vote", "soybean"]
NUMERIC = [
    "weather.numeric",
    "iris",
    "diabetes",
    "glass",
    "ionosphere",
    "labor",
    "credit-g",
    "segment-challenge",
    "two-humps",
]


def sample(name):
    return f"datasets/{name}.arff"


def cases(names, schemes, *variants):
    return list(product(map(sample, names), schemes, variants or [{}]))


def samples():
    return cases(NOMINAL, ["normal", "discretize"]) + cases(NUMERIC, ESTIMATORS)


def folds():
    seeds = [{"seed": seed} for seed in (0, 7, 42, -3)]
    counts = [{"folds": count} for count in (2, 3, 5, 7)]
    return [
        *cases(["iris", "labor"], ESTIMATORS, *seeds, *counts),
        *cases(["glass"], ESTIMATORS, *(count | seed for count, seed in zip(counts, seeds, strict=True))),
        *cases(["diabetes"], ["normal"], {"folds": 5, "seed": 42}),
        *cases(["iris"], ESTIMATORS, {"folds": 150}),
        *cases(["labor"], ESTIMATORS, {"folds": 57}),
    ]


def holdouts():
    splits = [{"split": 50}, {"split": 66}, {"split": 80}, {"split": 66, "seed": 7}]
    return [
        *cases(["iris", "labor", "glass", "diabetes"], ESTIMATORS, *splits),
        *cases(["segment-challenge"], ESTIMATORS, {"test": sample("segment-test")}),
        *cases(["weather.nominal"], ["normal"], {"test": sample("weather.nominal")}),
        *cases(["iris"], ESTIMATORS, {"test": sample("iris")}),
    ]


def classes():
    return [
        *cases(["weather.numeric"], ESTIMATORS, {"class": 1}, {"class": 4, "folds": 3}),
        *cases(["contact-lenses"], ["normal"], {"class": 1}, {"class": 3}),
        *cases(["vote"], ["normal"], {"class": 4}),
        *cases(["labor"], ESTIMATORS, {"class": 12}, {"class": 5, "split": 66}),
        *cases(["credit-g"], ["normal"], {"class": 15}),
    ]


def filters():
    return cases(["diabetes", "glass", "labor"], FILTERS)


def generated(name):
    data = f"tests/golden/{name}.arff"
    tests = [{}, {"split": 66, "seed": 7}, {"test": f"tests/golden/{name}-test.arff"}]
    more = [{"folds": 3, "seed": 42}, {"folds": 80}, {"test": data}]
    group = [*product([data], weka.SCHEMES, tests), *product([data], ESTIMATORS, more)]
    return [case for case in group if not weka_fails(name, *case[1:])]


def weka_fails(name, scheme, arguments):
    if scheme.startswith("frequency"):
        # With row weights, this filter overruns its list of cuts on some training folds.
        return TABLES[name].get("row_weights") and "test" not in arguments
    # The supervised filter refuses rows without a class. The other filters learn from them.
    return scheme == "mdl" and TABLES[name].get("unlabelled")


def record(name, group):
    requests = [weka.request("evaluate", *case) for case in group]
    lines = []
    for (data, scheme, arguments), request, answer in zip(
        group, requests, weka.ask(requests, CHECKOUT), strict=True
    ):
        answer["probabilities"] = [[round(p, DECIMALS) for p in row] for row in answer["probabilities"]]
        case = {"data": data, "scheme": scheme, "arguments": arguments, "command": shlex.join(request)}
        lines.append(json.dumps(case | {"answer": answer}, separators=(",", ":")))
    text = "[\n" + ",\n".join(lines) + "\n]\n"
    (FOLDER / f"{name}.json.gz").write_bytes(gzip.compress(text.encode(), mtime=0))
    print(f"{name}: {len(group)} cases")


def main():
    for group in (samples, folds, holdouts, classes, filters):
        record(group.__name__, group())
    write_tables()
    for name in TABLES:
        record(name, generated(name))


if __name__ == "__main__":
    main()
