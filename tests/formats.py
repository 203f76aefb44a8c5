"""Writing any table in the formats that do not declare a class, also those that nbgui only reads."""

import io
import zipfile
from xml.sax.saxutils import quoteattr

import numpy as np
import polars as pl

from nbgui.core.data.dataset import Kind
from nbgui.core.io.write import write_file

FORMATS = (".csv", ".xlsx", ".ods", ".parquet", ".zip")


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def ods(*rows):
    table = "".join(f"<table:table-row {flags}>{cells}</table:table-row>" for flags, cells in rows)
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f'<body><table:table table:name="Trees">{table}</table:table></body>',
        }
    )


def cell(kind, value, more=""):
    name = {"float": "value", "time": "time-value", "string": "string-value"}[kind]
    return f'<table:table-cell office:value-type="{kind}" office:{name}={quoteattr(str(value))} {more}/>'


def write_as(dataset, path):
    if path.suffix in (".csv", ".xlsx"):
        write_file(dataset, path)
        return
    frame = pl.DataFrame([_series(attribute) for attribute in dataset.attributes])
    if path.suffix == ".parquet":
        frame.write_parquet(path)
    elif path.suffix == ".zip":
        path.write_bytes(zipped({"table.csv": frame.write_csv()}))
    else:
        path.write_bytes(ods(*(("", "".join(map(_any_cell, row))) for row in [frame.columns, *frame.rows()])))


def _series(attribute):
    if attribute.kind.has_labels:
        texts = np.array([*attribute.labels, None], object)[attribute.values]
        return pl.Series(attribute.name, texts.tolist(), pl.String)
    numbers = pl.Series(attribute.name, attribute.values, nan_to_null=True)
    return numbers.cast(pl.Int64).cast(pl.Datetime("ms")) if attribute.kind is Kind.DATE else numbers


def _any_cell(value):
    if value is None:
        return "<table:table-cell/>"
    return cell("float" if isinstance(value, float) else "string", value)
