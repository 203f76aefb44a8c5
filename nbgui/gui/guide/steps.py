"""Naive Bayes in pictures: a page for each step."""

import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from nbgui.core.bundled import resource
from nbgui.core.work import Progress
from nbgui.gui.look.theme import GAP
from nbgui.gui.state.jobs import Jobs
from nbgui.gui.tabs.warm_up import load_libraries
from nbgui.gui.widgets.job_view import JobView
from nbgui.gui.widgets.layout import column, row
from nbgui.gui.widgets.messages import MessageBar
from nbgui.gui.widgets.text import label

if TYPE_CHECKING:
    from nbgui.gui.guide.example import Example
    from nbgui.gui.guide.weights_example import WeightsExample


@dataclass(frozen=True)
class GuideStep:
    key: str
    short: str
    title: str
    text: str  # A paragraph to a line.
    moral: str


def steps() -> list[GuideStep]:
    entries = tomllib.loads(resource("guide/pictures.toml").read_text(encoding="utf-8"))
    return [GuideStep(key, **entry) for key, entry in entries.items()]


class StepPage(JobView["Example | WeightsExample"]):
    def __init__(self, jobs: Jobs, step: GuideStep) -> None:
        super().__init__(jobs, QWidget())
        self._step = step

    def work(self) -> Callable[[Progress], "Example | WeightsExample"]:
        return lambda _: _example(self._step.key == "weights")

    def draw(self, example: "Example | WeightsExample") -> None:
        from nbgui.gui.guide.pictures import PICTURES  # The plots' library has loaded by now.

        figures, moral = example.figures(), MessageBar(dismissible=False)
        paragraphs = [label(text, wrap=True) for text in self._step.text.format_map(figures).splitlines()]
        pictures = row(*PICTURES[self._step.key](example, self.jobs))
        self.content.setLayout(column(*paragraphs, GAP // 2, (pictures, 1), moral))
        moral.say(self._step.moral.format_map(figures))


@cache
def _example(of_weights: bool) -> "Example | WeightsExample":
    load_libraries()
    from nbgui.gui.guide.example import work_out_example
    from nbgui.gui.guide.weights_example import work_out_weights

    return work_out_weights() if of_weights else work_out_example()
