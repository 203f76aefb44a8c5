"""What an author puts at the head of a report. A project keeps it."""

from dataclasses import dataclass
from pathlib import Path

from nbgui.core.formatting import quoted, short

LONGEST_TITLE = 200


@dataclass(frozen=True)
class Foreword:
    title: str = ""
    conclusion: str = ""


NO_FOREWORD = Foreword()


def usual_title(class_name: str, path: Path | None) -> str:
    return f"Predicting {quoted(class_name)}" + (f" in {short(path.stem)}" if path else "")
