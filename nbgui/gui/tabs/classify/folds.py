"""A result's figures, fold by fold."""

from collections.abc import Callable
from functools import partial

from nbgui.core.arrays import Floats
from nbgui.core.data.labels import spoken_labels
from nbgui.core.evaluation.evaluate import Result
from nbgui.core.evaluation.measures import Judging, Measure, fold_figures
from nbgui.core.evaluation.runs import Run
from nbgui.core.formatting import amount
from nbgui.core.glossary import meaning
from nbgui.core.reports.comparison import MEASURE_WORDS, figure_text, measure_title
from nbgui.core.reports.figures import fold_columns
from nbgui.core.work import Progress
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.tabs.classify.page import ResultPage, require_classes
from nbgui.gui.widgets.columns import Column
from nbgui.gui.widgets.table import Table


class FoldsPage(ResultPage[list[Column]]):
    def __init__(self, workspace: Workspace) -> None:
        table = Table(workspace.jobs, "Folds")
        super().__init__(workspace, table)
        self.table = table
        self.tools = table.export_button()

    def work_for(self, run: Run, result: Result) -> Callable[[Progress], list[Column]]:
        require_classes(result)
        return partial(_columns, result)

    def draw(self, columns: list[Column]) -> None:
        self.table.show_columns(columns)


def _columns(result: Result, progress: Progress) -> list[Column]:
    found, judging = fold_columns(*fold_figures(result, progress)), Judging.of(result.predictions)
    labels = spoken_labels(result.training.class_attribute)
    measures = (measure_column(measure_title(each, judging, labels), found[each], each) for each in Measure)
    return [*place_columns(found), *measures]


def place_columns(found: dict[str, Floats]) -> list[Column]:
    """Those that say which fold a line is. `found` comes from fold_columns."""
    return [
        Column("Repeat", found["repeat"]),
        Column("Fold", found["fold"]),
        Column("Rows", found["total"], amount, "How many rows were tested"),
    ]


def measure_column(title: str, values: Floats | list[float], measure: Measure) -> Column:
    return Column(title, values, partial(figure_text, measure), meaning(MEASURE_WORDS[measure][2]))
