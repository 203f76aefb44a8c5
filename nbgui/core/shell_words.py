"""Arguments as they must be typed on this system's command line."""

import re
import shlex
import sys


def shell_word(text: str) -> str:
    """In double quotes where those will do, as every system's shell takes them."""
    if re.fullmatch(r"[\w./=+-]+", text):
        return text
    if sys.platform != "win32":
        return shlex.quote(text) if re.search(r'["$`\\!]', text) else f'"{text}"'
    # cmd.exe has no single quotes. A backslash is special before a quote, and % is safe only outside them.
    pieces = (re.sub(r'(\\*)("|$)', r"\1\1\2\2", piece) for piece in text.split("%"))
    return "^%".join(f'"{piece}"' if piece else "" for piece in pieces) or '""'
