"""What the file says about itself, and how it was read."""

import re

from PySide6.QtWidgets import QPlainTextEdit

from nbgui.gui.state.workspace import Workspace

# Laying out more text than this would stall the window.
_LONGEST = 50_000
# Where a long line of prose was broken only to fit the file.
_SOFT_BREAK = re.compile(r"(?<=.{64})\n(?=[^\W\d])")


class AboutView(QPlainTextEdit):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        self.setAccessibleName("About the data")
        self._workspace = workspace
        self.document().setDocumentMargin(0)
        workspace.opened.connect(self._show)
        self._show()

    def _show(self) -> None:
        source = self._workspace.source
        assert source is not None
        description = source.dataset.description.strip() or "The file has no description."
        if len(description) > _LONGEST:
            description = f"{description[:_LONGEST]}… The file has the rest."
        origin = "\n".join(filter(None, [str(source.path or ""), source.summary]))
        self.setPlainText("\n\n".join([_SOFT_BREAK.sub(" ", description), origin, *map(str, source.notices)]))
