"""A copy of the unsaved work, which outlives only a crash."""

import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QFileInfo, QLocale, QLockFile, QObject, QStandardPaths, QTimer

from nbgui.core.errors import UserError
from nbgui.core.project import EXTENSION
from nbgui.gui.shell.document import Document
from nbgui.gui.state.workspace import Workspace

# Milliseconds from a change to the copy. Big tables wait longer, as each copy is the whole project.
DELAY = 1_500
CELLS_A_MILLISECOND = 2_000
_COPY = f"unsaved{EXTENSION}"


def recovery_root() -> Path:
    own = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation)
    return Path(own, "recovery")


class RecoveryFolder:
    """One window's private folder. Its lock is held for as long as that window's process lives."""

    def __init__(self, folder: Path) -> None:
        self.copy = folder / _COPY
        self._lock = QLockFile(str(folder / "lock"))
        self._lock.setStaleLockTime(0)
        self.held = self._lock.tryLock(0)

    @property
    def written(self) -> str:
        moment = QFileInfo(self.copy).lastModified()
        return QLocale().toString(moment, QLocale.FormatType.ShortFormat)

    def discard(self) -> None:
        self._lock.unlock()
        shutil.rmtree(self.copy.parent, ignore_errors=True)


def abandoned_folder() -> RecoveryFolder | None:
    """The newest work that a window left behind, now locked by this one."""
    with suppress(OSError):
        for folder in sorted(recovery_root().iterdir(), key=lambda path: -path.stat().st_mtime):
            kept = RecoveryFolder(folder)
            if kept.held and kept.copy.exists():
                return kept
            if kept.held:
                kept.discard()
    return None


class Recovery(QObject):
    def __init__(self, workspace: Workspace, document: Document) -> None:
        super().__init__(workspace)
        self._workspace, self._document = workspace, document
        self._kept: RecoveryFolder | None = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.keep_copy)
        document.changed.connect(self._schedule)

    def adopt(self, kept: RecoveryFolder) -> None:
        """Its work is now the open work."""
        self.discard()
        self._kept = kept
        self._schedule()

    def discard(self) -> None:
        self._timer.stop()
        self._workspace.jobs.cancel(self)
        if self._kept is not None:
            self._kept.discard()
            self._kept = None

    def keep_copy(self) -> None:
        if self._workspace.jobs.running(self):
            self._timer.start()
            return
        try:
            if self._kept is None:
                recovery_root().mkdir(parents=True, exist_ok=True)
                self._kept = RecoveryFolder(Path(tempfile.mkdtemp(dir=recovery_root())))
        except OSError as error:
            self._warn(UserError(error.strerror or str(error)))
            return
        write = self._document.writer(self._kept.copy, self._workspace.runs)
        self._workspace.jobs.submit(self, write, lambda _: None, failed=self._warn)

    def _schedule(self) -> None:
        source = self._workspace.source
        if source is None or not self._document.unsaved:
            self.discard()
        elif not self._timer.isActive():
            self._timer.start(
                DELAY + source.dataset.row_count * len(source.dataset.attributes) // CELLS_A_MILLISECOND
            )

    def _warn(self, error: UserError) -> None:
        self._workspace.notice.emit(f"No copy could be kept in case of a crash. {error}")
