"""Where the files that ship with the program are."""

from importlib.resources import files
from pathlib import Path


def resource(name: str) -> Path:
    return _bundled("resources") / name


def sample_path(name: str) -> Path:
    return _bundled("datasets") / f"{name}.arff"


def _bundled(folder: str) -> Path:
    return Path(str(files("nbgui_data") / folder))
