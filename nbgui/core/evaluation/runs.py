"""A run: a result together with everything that it was made from."""

from dataclasses import dataclass, replace
from typing import Self

from nbgui.core.bayes.decision import LIKELIEST, Rule
from nbgui.core.bayes.model import Model
from nbgui.core.bayes.options import AUTO, ModelOptions
from nbgui.core.evaluation.compare import Comparison
from nbgui.core.evaluation.evaluate import Result
from nbgui.core.evaluation.plan import Method, Plan
from nbgui.core.io.source import Source
from nbgui.core.notice import Notice
from nbgui.core.steps.prepare import Prepared, prepare
from nbgui.core.steps.recipe import Recipe
from nbgui.core.work import Progress, silent


@dataclass(frozen=True, eq=False)
class Setup:
    source: Source
    prepared: Prepared
    options: ModelOptions
    plan: Plan
    test_file: Source | None = None
    rule: Rule = LIKELIEST

    @classmethod
    def of(cls, source: Source) -> Self:
        """Freshly read data, with the default settings."""
        return cls(source, prepare(source.dataset, Recipe(source.target)), AUTO, Plan())

    @property
    def tested_file(self) -> Source | None:
        """The test file, while the plan uses it."""
        return self.test_file if self.plan.method is Method.TEST_FILE else None

    def model(self, progress: Progress = silent) -> Model:
        """Of all rows."""
        return self.prepared.trainer.model(self.options, progress)


@dataclass(frozen=True, eq=False)
class Run:
    name: str
    setup: Setup
    outcome: Result | Comparison
    notices: tuple[Notice, ...]

    @property
    def result(self) -> Result:
        """Of a run that is known to be a single test."""
        assert isinstance(self.outcome, Result)
        return self.outcome

    @property
    def doubted(self) -> bool:
        return any(notice.grave for notice in self.notices)

    def under(self, rule: Rule) -> Self:
        """A single test, with its answers given by another rule. Nothing is learned again."""
        return replace(self, setup=replace(self.setup, rule=rule), outcome=self.result.under(rule))

    def sentences(self, *, grave: bool) -> list[str]:
        """The notices that belong beside the figure, or else the others."""
        return [str(notice) for notice in self.notices if notice.grave == grave]
