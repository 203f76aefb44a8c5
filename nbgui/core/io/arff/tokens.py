"""ARFF's words: commas and blanks separate, quotes group, braces stand alone, and % starts a comment.

A token is kept as it was written, so that a quoted '?' or '{' differs from the bare one.
"""

import re

MISSING = "?"
_BARE = r"""[^\x00- ,%{}'"]+"""
# The end of the line closes a quotation too.
_TOKEN = re.compile(rf"""{_BARE}|[{{}}]|'(?:[^'\\]++|\\.)*+'?|"(?:[^"\\]++|\\.)*+"?|%.*""")
_CLOSED = rf"""{_BARE}|'(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+\""""
_WHOLE_CELL = re.compile(rf"[ \t]*({_CLOSED})[ \t]*")
_WORD = re.compile(_BARE)
_ESCAPE = re.compile(r"\\([0-3][0-7]{0,2}|[4-7][0-7]?|.)|['\"]$")
_ESCAPED = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))
_ESCAPES = {code: f"\\{code:03o}" for code in range(32)} | str.maketrans(
    {"\\": r"\\", "'": r"\'", '"': r"\"", "%": r"\%", "\n": r"\n", "\r": r"\r", "\t": r"\t"}
)
_TOKEN_OR_COMMA = re.compile(f"{_TOKEN.pattern}|,")
_ROW = re.compile(r"""(?m)^(?:[^'"%\n]++|(['"])(?:(?!\1)[^\\\n]|\\(?s:.))*+\1?)*+.*""")


def join_continued(lines: str) -> str:
    """A backslash in quotes carries a value over a line end. Blank lines follow, to keep the numbering."""
    if "\\" not in lines or "\\\n" not in lines:  # One character is found far more quickly.
        return lines
    return _ROW.sub(lambda row: row[0].replace("\n", "n") + "\n" * row[0].count("\n"), lines)


def split(line: str) -> list[str]:
    return _without_comment(_TOKEN.findall(line))


def split_keeping_gaps(line: str) -> list[str]:
    """As split, with a missing value for each empty field between commas."""
    tokens, after_comma = [], True
    for token in [*_without_comment(_TOKEN_OR_COMMA.findall(line)), ","]:
        if token != ",":
            tokens.append(token)
        elif after_comma:
            tokens.append(MISSING)
        after_comma = token == ","
    return tokens


def whole_token(cell: str) -> str | None:
    """The token that fills a cell, if there is exactly one."""
    match = _WHOLE_CELL.fullmatch(cell)
    return match and match[1]


def value(token: str) -> str:
    mark = token[0]
    if mark not in "'\"":
        return token
    if "\\" not in token:
        return token[1:].removesuffix(mark)

    def unescape(match: re.Match[str]) -> str:
        if match[1] is None:
            return "" if match[0] == mark else match[0]
        return chr(int(match[1], 8)) if match[1][0] in "01234567" else _ESCAPED.get(match[1], match[1])

    return _ESCAPE.sub(unescape, token[1:])


def spell(text: str) -> str:
    """The token whose value is this text."""
    return text if text != MISSING and _WORD.fullmatch(text) else f"'{text.translate(_ESCAPES)}'"


def _without_comment(tokens: list[str]) -> list[str]:
    return tokens[:-1] if tokens and tokens[-1][0] == "%" else tokens
