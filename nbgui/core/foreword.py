"""What an author puts at the head of a report. A project keeps it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Foreword:
    title: str = ""
    conclusion: str = ""


NO_FOREWORD = Foreword()
