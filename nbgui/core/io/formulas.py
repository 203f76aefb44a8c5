"""Keeping text from being run as a formula when a spreadsheet opens it."""

import re

# Apostrophes already there get one more, so that taking one off always gives the original back.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
# Replacing this with its group undoes spreadsheet_safe.
GUARDED = f"^'({_FORMULA.pattern})"
_SIGNED_NUMBER = re.compile(r"[+-]\d[\d,]*\.?\d*([eE][+-]?\d+)?%?")


def spreadsheet_safe(text: str) -> str:
    """The text behind an apostrophe, if a spreadsheet would run it. Numbers such as -1.5 stay as they are."""
    return f"'{text}" if _FORMULA.match(text) and not _SIGNED_NUMBER.fullmatch(text) else text
