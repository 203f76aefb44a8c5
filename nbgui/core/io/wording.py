"""Users' text and places in a file, inside messages."""

from nbgui.core.formatting import listed


def quoted(text: str, most: int = 40) -> str:
    """In quotation marks, on one line, and cut short if it is long."""
    shown = "".join(mark if mark.isprintable() else " " for mark in text[:most])
    return f"“{shown}{'…' if len(text) > most else ''}”"


def lines_have(numbers: list[int]) -> str:
    """Line 3 has; or Lines 3 and 8 have."""
    return f"Line {numbers[0]} has" if len(numbers) == 1 else f"Lines {listed(list(map(str, numbers)))} have"
