"""Keys that differ between systems, and how each system writes them. Qt takes Ctrl as ⌘ on macOS."""

import sys

from PySide6.QtGui import QKeySequence

# macOS keeps F11 for showing the desktop.
PRESENT = "Ctrl+Shift+Return" if sys.platform == "darwin" else "F11"


def written(keys: str) -> str:
    return QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText)


def with_keys(tip: str, keys: str) -> str:
    return f"{tip} ({written(keys)})"


def control_key() -> str:
    """As in Ctrl+click."""
    return written("Ctrl+A").removesuffix("A")
