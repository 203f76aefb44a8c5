"""Datasets as plain values, for comparing."""

import math
from datetime import timedelta

from nbgui.core.data.dataset import EPOCH, Kind


def cell(attribute, row):
    value = attribute.values[row].item()
    if attribute.kind.has_labels:
        return attribute.cell_text(row)
    if math.isnan(value):
        return None
    if attribute.kind is Kind.DATE:
        return (EPOCH + timedelta(milliseconds=value)).isoformat(timespec="milliseconds").removesuffix(".000")
    return value


def columns(dataset):
    return {a.name: [cell(a, row) for row in range(dataset.row_count)] for a in dataset.attributes}


def as_weka_json(dataset):
    return {
        "attributes": [
            {"name": a.name, "type": "string" if a.kind is Kind.TEXT else a.kind.value, "weight": a.weight}
            | ({"labels": list(a.labels)} if a.kind is Kind.NOMINAL else {})
            for a in dataset.attributes
        ],
        "rows": [[cell(a, row) for a in dataset.attributes] for row in range(dataset.row_count)],
        "weights": [1.0] * dataset.row_count if dataset.weights is None else dataset.weights.tolist(),
    }


def kinds(dataset):
    return [attribute.kind.value for attribute in dataset.attributes]


def said(source):
    return " ".join(map(str, source.notices))


def table(**cells):
    rows = [cells.keys(), *zip(*cells.values(), strict=True)]
    return "".join(",".join(map(str, row)) + "\n" for row in rows)
