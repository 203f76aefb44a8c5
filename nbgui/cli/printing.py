"""A command's output."""

import sys

from nbgui.core.errors import UserError


def print_output(output: str | bytes) -> None:
    """In UTF-8, whatever the terminal's encoding."""
    if sys.stdout is None:
        raise UserError("Cannot write the output: it is closed.")
    sys.stdout.buffer.write(output.encode() if isinstance(output, str) else output)
    sys.stdout.buffer.flush()
