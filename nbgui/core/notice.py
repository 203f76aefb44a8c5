"""Something that the user should know about how their data was read, tested or saved."""

from dataclasses import dataclass, replace
from typing import Self


@dataclass(frozen=True)
class Notice:
    fact: str
    # What whoever works the program can do about it. Reports leave it out.
    advice: str = ""
    # The option that follows the advice on the command line, such as --encoding.
    option: str = ""
    # Whether the fact holds a cell's text, and so could give a row away.
    quotes_cell: bool = False
    # Whether it changes what a result means, and so belongs beside the figure.
    grave: bool = False

    def __str__(self) -> str:
        return f"{self.fact} {self.advice}".rstrip()

    def about(self, subject: str) -> Self:
        return replace(self, fact=f"{subject}: {self.fact}")
