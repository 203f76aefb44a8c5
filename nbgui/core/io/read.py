"""Opening data. The readers are imported on first use, because their libraries are slow to load."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from nbgui.core.errors import UserError
from nbgui.core.io.source import ReadOptions, Source
from nbgui.core.work import Progress, silent, stage

EXTENSIONS = (".arff", ".arff.gz", ".csv", ".csv.gz", ".tsv", ".tab", ".txt", ".data", ".xlsx", ".xlsm")
AUTOMATIC = ReadOptions()


def read_file(path: Path, options: ReadOptions = AUTOMATIC, progress: Progress = silent) -> Source:
    from nbgui.core.io.arff.reader import default_target, read_arff
    from nbgui.core.io.text import survey

    try:
        text = survey(path, options.encoding, stage(progress, 0, 0.1))
        dataset, notices = read_arff(text, stage(progress, 0.1, 1))
    except (OSError, UserError) as error:
        raise UserError(f"Cannot open {path.name}. {error}") from error
    return Source(dataset, default_target(dataset.attributes), path, "Read as ARFF.", tuple(notices), options)
