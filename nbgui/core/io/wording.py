"""Users' text inside messages."""


def quoted(text: str, most: int = 40) -> str:
    """In quotation marks, on one line, and cut short if it is long."""
    shown = "".join(mark if mark.isprintable() else " " for mark in text[:most])
    return f"“{shown}{'…' if len(text) > most else ''}”"
