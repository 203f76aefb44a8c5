"""Project files: the data, steps, options and results in one `.nbgui` file."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from nbgui.core.evaluation.measures import Measure
from nbgui.core.evaluation.runs import Run, Setup
from nbgui.core.foreword import NO_FOREWORD, Foreword
from nbgui.core.io.read import read_file
from nbgui.core.io.source import ReadOptions, Source
from nbgui.core.work import Progress, silent

EXTENSION = ".nbgui"


@dataclass(frozen=True, eq=False)
class Project:
    setup: Setup
    runs: tuple[Run, ...] = ()
    current_run: Run | None = None
    foreword: Foreword = NO_FOREWORD
    measure: Measure = Measure.ACCURACY


def is_project(path: Path) -> bool:
    return path.suffix.lower() == EXTENSION


def read_any(path: Path, options: ReadOptions, progress: Progress = silent) -> Source | Project:
    if not is_project(path):
        return read_file(path, options, progress)
    from nbgui.core.project.load import load_project

    return load_project(path, progress)


def files_behind(sources: Iterable[Source | None], project: Path | None) -> tuple[Path, ...]:
    """A project names its files but not their folders, so they are looked for beside it."""
    paths = dict.fromkeys(source.path for source in sources if source and source.path)
    return tuple(paths) if project is None else (project, *(project.parent / path for path in paths))
