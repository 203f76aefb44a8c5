"""The decision rule as one class sees it: its threshold, the matrix that it gives, and what that costs."""

from dataclasses import replace

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QSizePolicy, QWidget

from nbgui.core.bayes.decision import HIGHEST_COST, Rule, Threshold
from nbgui.core.data.labels import spoken_labels
from nbgui.core.evaluation.curves import Decision, cheapest_threshold
from nbgui.core.evaluation.runs import Run
from nbgui.core.evaluation.sweep import Sweep
from nbgui.core.formatting import amount, counted, quoted
from nbgui.core.glossary import meaning
from nbgui.core.reports.decision import threshold_text
from nbgui.gui.look import theme
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.widgets.columns import Column
from nbgui.gui.widgets.controls import Slider, button
from nbgui.gui.widgets.layout import STRETCH, column, holder, keep_room, row
from nbgui.gui.widgets.number_field import NumberField
from nbgui.gui.widgets.picture import Picture
from nbgui.gui.widgets.shapes import draw_box
from nbgui.gui.widgets.text import CENTRE, ElidedLabel, draw_text, line_height


class ThresholdPanel(QWidget):
    """Whatever is set here becomes the rule of the result on show."""

    moved = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._shown: tuple[Run, int, Sweep] | None = None
        self.decision = Decision(0, 0, 0, 0)
        self.slider = Slider(
            "Threshold", 0, 1, 0.5, format=threshold_text, stacked=True, tip=meaning("threshold")
        )
        self.slider.changed.connect(self._slide)
        self.slider.slider.sliderReleased.connect(self._keep_threshold)
        self.matrix = DecisionMatrix()
        self.miss, self.false_alarm = (
            NumberField(title, 0, HIGHEST_COST, self._keep_costs, decimals=6, tip=meaning(key))
            for title, key in (("Cost of a miss", "miss"), ("Of a false alarm", "false-alarm"))
        )
        self.total = ElidedLabel(role="strong")
        self.cheapest = button(
            "Cheapest", self._find_cheapest, tip="Go to the threshold with the lowest cost"
        )
        self.drop = button(
            "Drop the threshold", self._drop, kind="link", tip="Answer by the costs alone again"
        )
        self._costs = holder(row(self.miss.titled(), self.false_alarm.titled()))
        total = row((self.total, 1), self.cheapest)
        keep_room(self.drop)
        # The verdict above grows and shrinks with the rule, so the controls rest on the lower edge.
        controls = self.slider, self._costs, total, row(self.drop, STRETCH)
        self.setLayout(column((self.matrix, 100), STRETCH, *controls))

    @property
    def threshold(self) -> float:
        return self.slider.value

    def show_run(self, run: Run, class_index: int, sweep: Sweep) -> None:
        self._shown = run, class_index, sweep
        result, labels = run.result, spoken_labels(run.result.training.class_attribute)
        self.matrix.name = labels[class_index]
        cost, priced = result.metrics.cost, result.rule.costs or len(labels) == 2
        self.total.setText(f"Total cost {amount(cost)}" if priced else f"{counted(cost, 'mistake')} in all")
        self.cheapest.setText("Cheapest" if priced else "Fewest")
        self.drop.setVisible(result.rule.threshold is not None)
        self._costs.setVisible(len(labels) == 2)
        if self.slider.slider.isSliderDown() or self._workspace.jobs.running("rule"):
            return  # The user is ahead of this result.
        if len(labels) == 2:
            matrix = result.rule.cost_matrix(2)
            self.miss.show_value(matrix[class_index, 1 - class_index])
            self.false_alarm.show_value(matrix[1 - class_index, class_index])
        needed = result.rule.chance_needed(class_index, len(labels))
        self.slider.set_value(0.5 if needed is None else needed, "none" if needed is None else None)
        self._show(Decision.of(result.metrics.confusion, class_index))

    def _show(self, decision: Decision) -> None:
        self.decision = decision
        self.matrix.show_decision(decision)
        self.moved.emit()

    def _slide(self, chance: float) -> None:
        if self._shown is not None:
            self._show(Decision.at(self._shown[2], chance))
            if not self.slider.slider.isSliderDown():
                self._keep_threshold()

    def _keep_threshold(self) -> None:
        if self._shown is not None:
            self._keep(Threshold(self._shown[1], self.threshold, tuned=True))

    def _keep_costs(self, changed: float) -> None:
        if self._shown is not None:
            ours, other = self._shown[1], 1 - self._shown[1]
            rule = self._rule.costing(ours, other, self.miss.value())
            self._set(rule.costing(other, ours, self.false_alarm.value()))

    def _find_cheapest(self) -> None:
        if self._shown is not None:
            made, class_index = self._shown[0].result.predictions, self._shown[1]
            self._workspace.jobs.submit(self, lambda _: cheapest_threshold(made, class_index), self._keep)

    def _drop(self) -> None:
        self._keep(None)

    def _keep(self, threshold: Threshold | None) -> None:
        self._set(replace(self._rule, threshold=threshold))

    @property
    def _rule(self) -> Rule:
        assert self._shown is not None
        return self._shown[0].setup.rule

    def _set(self, rule: Rule) -> None:
        run = self._workspace.current_run
        self._workspace.jobs.cancel(self)
        if run and self._shown and run.setup.prepared is self._shown[0].setup.prepared:
            self._workspace.rules.set(rule, run)


class DecisionMatrix(Picture):
    """One class against the rest, with each cell named in words."""

    def __init__(self) -> None:
        super().__init__("Matrix at the threshold")
        self.name = ""
        self._decision = Decision(0, 0, 0, 0)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Expanding)
        self.setMaximumHeight(round(theme.scaled(220)))

    def show_decision(self, decision: Decision) -> None:
        self._decision = decision
        self.setAccessibleDescription(", ".join(f"{amount(count)} {word}" for count, word in self._cells()))
        self.update()

    def numbers(self) -> list[Column]:
        counts, words = zip(*self._cells(), strict=True)
        return [Column("Outcome", words), Column("Rows", counts)]

    def minimumSizeHint(self) -> QSize:
        return QSize(160, 2 * line_height("lead") + 4 * line_height("small") + 16)

    def paint(self, painter: QPainter, rect: QRectF) -> None:
        line, half, cells = line_height("small"), rect.width() / 2, self._cells()
        for across, heading in enumerate((f"Rows of {quoted(self.name)}", "Other rows")):
            top = across * rect.height() / 2
            draw_text(painter, QRectF(0, top, rect.width(), line), heading, "muted", "small")
            for place in range(2):
                box = QRectF(place * (half + 1.5), top + line + 2, half - 1.5, rect.height() / 2 - line - 6)
                _draw_cell(painter, box, *cells[2 * across + place], right=place == across)

    def _cells(self) -> list[tuple[float, str]]:
        words = ("found", "missed", "false alarms", "rightly left")
        return list(zip(self._decision.confusion.ravel().tolist(), words, strict=True))


def _draw_cell(painter: QPainter, box: QRectF, count: float, word: str, right: bool) -> None:
    draw_box(painter, box, "accent_soft" if right else "problem_soft", 6)
    large, small = line_height("lead"), line_height("small")
    top = box.center().y() - (large + small) / 2
    draw_text(painter, QRectF(box.left(), top, box.width(), large), amount(count), "text", "lead", CENTRE)
    draw_text(painter, QRectF(box.left(), top + large, box.width(), small), word, "muted", "small", CENTRE)
