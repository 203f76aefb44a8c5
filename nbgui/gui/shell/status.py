"""The status bar: how the data was read, what was just done, and what is running."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QStatusBar

from nbgui.core.formatting import counted
from nbgui.gui.shell.files import Files
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.widgets.controls import button
from nbgui.gui.widgets.layout import STRETCH, holder, row
from nbgui.gui.widgets.messages import ActivityBar
from nbgui.gui.widgets.text import ElidedLabel

NOTICE_MILLISECONDS = 8_000


class StatusBar(QStatusBar):
    def __init__(self, workspace: Workspace, files: Files) -> None:
        super().__init__(sizeGripEnabled=False)
        self._workspace, self._files = workspace, files
        self.reading = ElidedLabel(role="muted")
        self.notice = ElidedLabel(role="strong")
        self.change = button("Change…", files.change_reading, kind="link", tip="Choose how the file is read")
        self.notes = button("Notes", files.show_notices, kind="link", tip="What was noticed while reading")
        self.activity = ActivityBar(workspace.jobs)
        line = row(4, self.reading, self.change, self.notes, STRETCH, self.notice, self.activity, gap=4)
        self.addWidget(holder(line), 1)
        self._fading = QTimer(self, singleShot=True, interval=NOTICE_MILLISECONDS)
        self._fading.timeout.connect(self.notice.clear)
        workspace.notice.connect(self._tell)
        workspace.opened.connect(self._show_reading)
        files.origin_changed.connect(self._show_reading)
        self._show_reading()

    def _tell(self, text: str) -> None:
        self.notice.setText(text)
        self._fading.start()

    def _show_reading(self) -> None:
        source = self._workspace.source
        self.reading.setText(source.summary if source else "")
        self.change.setVisible(self._files.changeable)
        self.notes.setText(counted(len(source.notices), "note") if source else "")
        self.notes.setVisible(bool(source and source.notices))
