"""The files opened last."""

from pathlib import Path

from PySide6.QtCore import QSettings

from nbgui.core.samples import SAMPLES

KEPT = 6
_SETTING = "recent"


def recent_files() -> list[Path]:
    stored = QSettings().value(_SETTING, [], list)
    return [Path(name) for name in stored] if isinstance(stored, list) else []


def remember(path: Path) -> None:
    if all(path != sample.path for sample in SAMPLES):
        path = path.absolute()
        _store([path, *(other for other in recent_files() if other != path)][:KEPT])


def forget(path: Path) -> None:
    _store([other for other in recent_files() if other != path])


def _store(paths: list[Path]) -> None:
    QSettings().setValue(_SETTING, [str(path) for path in paths])
