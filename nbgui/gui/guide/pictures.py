"""The pictures for each step of the worked example. They are the program's own views."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QWidget

from nbgui.core.evaluation.evaluate import Result
from nbgui.core.formatting import amount
from nbgui.core.insight.explain import Explanation
from nbgui.gui.explain.arithmetic_table import ArithmeticTable
from nbgui.gui.guide.example import Example
from nbgui.gui.guide.weights_example import WeightsExample
from nbgui.gui.plots.density import DensityPlot
from nbgui.gui.plots.density_scene import DensityScene, Pin, Switches
from nbgui.gui.state.jobs import Jobs
from nbgui.gui.widgets.class_sizes import ClassSizes
from nbgui.gui.widgets.columns import Column
from nbgui.gui.widgets.confusion import ConfusionMatrix
from nbgui.gui.widgets.layout import Card
from nbgui.gui.widgets.table import Table
from nbgui.gui.widgets.waterfall import Waterfall

# Each card, and its share of the width.
Cards = list[tuple[QWidget, int]]


def _sizes(example: Example, jobs: Jobs) -> Cards:
    training, days = example.training, Table(jobs, "The Weather sample")
    attributes = training.table.attributes
    days.show_columns([Column.of(each, is_class=each is training.class_attribute) for each in attributes])
    return [(Card("", (days, 1)), 4), (Card("The days in each class", (ClassSizes(training), 1)), 3)]


def _usual(example: Example, jobs: Jobs) -> Cards:
    counts = DensityScene(example.counts, final=example.counts)
    return [
        (Card("Words are counted", (_plot(counts), 1)), 1),
        (Card("Numbers get a curve", (_plot(DensityScene(example.curves)), 1)), 1),
    ]


def _evidence(example: Example, jobs: Jobs) -> Cards:
    today = DensityScene(example.counts, Switches(data=False), pin=Pin(example.label, "Today"))
    return [
        (Card("How usual the fact is", (_plot(today), 1)), 2),
        (Card("What that does to the odds", (_waterfall(example, example.one_fact), 1)), 3),
    ]


def _sum(example: Example, jobs: Jobs) -> Cards:
    return [(Card("How the evidence adds up", (_waterfall(example, example.all_facts), 1)), 1)]


def _rule(example: Example, jobs: Jobs) -> Cards:
    table = ArithmeticTable(jobs)
    table.show_arithmetic(example.all_facts)
    return [(Card("", (table, 1)), 1)]


def _test(example: Example, jobs: Jobs) -> Cards:
    return [
        (_matrix("Days it had seen", example.seen), 1),
        (_matrix("Days it had not seen", example.unseen), 1),
    ]


def _weights(example: WeightsExample, jobs: Jobs) -> Cards:
    titles, cards = ("Classic counts every vote in full", "Auto weighs them"), Cards()
    reach = example.explanations[0].contrast().total
    for title, explanation in zip(titles, example.explanations, strict=True):
        waterfall = Waterfall()
        waterfall.least_span = -reach / 6, reach
        waterfall.show_evidence(explanation, 1 - example.actual, example.actual)
        cards.append((Card(title, (waterfall, 1)), 1))
    return cards


def _plot(scene: DensityScene) -> DensityPlot:
    plot = DensityPlot(f"Densities of {scene.estimate.name}")
    plot.show_scene(scene)
    return plot


def _waterfall(example: Example, explanation: Explanation) -> Waterfall:
    waterfall = Waterfall()
    waterfall.show_evidence(explanation, example.rare, example.common)
    return waterfall


def _matrix(title: str, result: Result) -> Card:
    matrix, metrics = ConfusionMatrix(), result.metrics
    matrix.show_result(result)
    return Card(f"{title}: {amount(metrics.correct)} of {amount(metrics.total)} right", (matrix, 1))


# By the steps' keys in resources/guide/pictures.toml.
PICTURES: dict[str, Callable[[Any, Jobs], Cards]] = {
    "sizes": _sizes,
    "usual": _usual,
    "evidence": _evidence,
    "sum": _sum,
    "rule": _rule,
    "test": _test,
    "weights": _weights,
}
