"""Opening data. The readers are imported on first use, because their libraries are slow to load."""

from pathlib import Path

from nbgui.core.data.dataset import Attribute, Dataset
from nbgui.core.errors import UserError
from nbgui.core.io.source import ReadOptions, Source
from nbgui.core.work import Progress, silent

EXTENSIONS = (".arff", ".arff.gz", ".csv", ".csv.gz", ".tsv", ".tab", ".txt", ".data", ".xlsx", ".xlsm")
AUTOMATIC = ReadOptions()


def read_file(path: Path, options: ReadOptions = AUTOMATIC, progress: Progress = silent) -> Source:
    import arff

    try:
        loaded = arff.loads(path.read_text().replace("\t", " "))
    except (OSError, arff.ArffException) as error:
        raise UserError(f"Cannot open {path.name}. {error}") from error
    attributes = tuple(
        Attribute.numeric(name, (row[i] for row in loaded["data"]))
        if kind in ("REAL", "NUMERIC", "INTEGER")
        else Attribute.nominal(name, (row[i] for row in loaded["data"]), None if kind == "STRING" else kind)
        for i, (name, kind) in enumerate(loaded["attributes"])
    )
    dataset = Dataset(loaded["relation"], attributes, description=loaded["description"])
    return Source(dataset, len(attributes) - 1, path, "Read as ARFF.", (), options)
