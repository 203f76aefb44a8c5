"""The files that a piece of work was read from."""

from collections.abc import Iterable
from pathlib import Path

from nbgui.core.io.source import Source


def files_behind(sources: Iterable[Source | None], project: Path | None) -> tuple[Path, ...]:
    """A project names its files but not their folders, so they are looked for beside it."""
    paths = dict.fromkeys(source.path for source in sources if source and source.path)
    return tuple(paths) if project is None else (project, *(project.parent / path for path in paths))
