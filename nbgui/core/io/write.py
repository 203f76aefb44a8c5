"""Saving data. The writers are imported on first use, because their libraries are slow to load."""

from pathlib import Path

from nbgui.core.data.dataset import Dataset
from nbgui.core.errors import UserError
from nbgui.core.io.atomic import replacing
from nbgui.core.io.source import quoted_list
from nbgui.core.notice import Notice
from nbgui.core.work import Progress, silent

EXTENSIONS = (".arff", ".csv", ".xlsx")


def check_extension(path: Path) -> None:
    if path.suffix.lower() not in EXTENSIONS:
        raise UserError(f"Cannot save {path.name}: end its name with .arff, .csv or .xlsx.")


def write_file(dataset: Dataset, path: Path, progress: Progress = silent) -> tuple[Notice, ...]:
    """Save every attribute, in the format that the extension names. Returns what the format cannot hold."""
    from nbgui.core.io.arff.writer import write_arff
    from nbgui.core.io.table.writer import write_csv, write_xlsx

    check_extension(path)
    if not dataset.attributes:
        raise UserError("The table has no columns, so there is nothing to save.")
    write = {".arff": write_arff, ".csv": write_csv, ".xlsx": write_xlsx}[path.suffix.lower()]
    with replacing(path) as scratch:
        losses = write(dataset, scratch, progress)
    if measured := quoted_list(a.name for a in dataset.attributes if a.title != a.name and a.unit):
        losses.append(f"The numbers in {measured} are saved without their units.")
    return tuple(map(Notice, losses))
