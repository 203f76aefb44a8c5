"""A threshold, the matrix that it gives, and what that costs."""

import math

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QSizePolicy, QWidget

from nbgui.core.evaluation.curves import Costs, Decision, cheapest_threshold
from nbgui.core.evaluation.sweep import Sweep
from nbgui.core.formatting import amount, quoted
from nbgui.core.glossary import meaning
from nbgui.gui.look import theme
from nbgui.gui.state.jobs import Jobs
from nbgui.gui.widgets.controls import Slider, button
from nbgui.gui.widgets.layout import STRETCH, column, row
from nbgui.gui.widgets.number_field import NumberField
from nbgui.gui.widgets.picture import Picture
from nbgui.gui.widgets.shapes import draw_box
from nbgui.gui.widgets.text import CENTRE, ElidedLabel, draw_text, label, line_height


class ThresholdPanel(QWidget):
    moved = Signal()

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs = jobs
        self._sweep: Sweep | None = None
        self._subject: object = None
        self.decision = Decision(0, 0, 0, 0)
        self.slider = Slider("Threshold", 0, 1, 0.5, format=_reading, stacked=True, tip=meaning("threshold"))
        self.slider.changed.connect(self._withdraw_choice)
        self.matrix = DecisionMatrix()
        self.miss, self.false_alarm = (
            NumberField(title, 0, 1e9, self._withdraw_choice, decimals=6, tip=meaning(key))
            for title, key in (("Cost of a miss", "miss"), ("Of a false alarm", "false-alarm"))
        )
        self.total = ElidedLabel(role="strong")
        self.cheapest = button(
            "Cheapest", self._find_cheapest, tip="Go to the threshold with the lowest cost"
        )
        self.caveat = label("Chosen on these same rows, so new rows may cost more.", "small", wrap=True)
        self.caveat.hide()
        costs = row(self.miss.titled(), self.false_alarm.titled())
        total = row((self.total, 1), self.cheapest)
        self.setLayout(column(self.slider, (self.matrix, 4), costs, total, self.caveat, STRETCH))

    @property
    def threshold(self) -> float:
        return self.slider.value

    def show_sweep(self, sweep: Sweep, name: str, subject: object) -> None:
        """The threshold and the costs stay for as long as `subject`, which they were chosen for, does."""
        if subject != self._subject:
            self.slider.set_value(0.5)
            for field in (self.miss, self.false_alarm):
                field.show_value(1)
        self._sweep, self.matrix.name, self._subject = sweep, name, subject
        self._withdraw_choice()

    def _costs(self) -> Costs:
        return Costs(self.miss.value(), self.false_alarm.value())

    def _withdraw_choice(self, *changed: float) -> None:
        self._jobs.cancel(self)
        self.caveat.hide()
        self._decide()

    def _find_cheapest(self) -> None:
        if (sweep := self._sweep) is not None:
            costs = self._costs()
            self._jobs.submit(self, lambda _: cheapest_threshold(sweep, costs), self._go_to_cheapest)

    def _go_to_cheapest(self, threshold: float) -> None:
        self.slider.set_value(threshold)
        self.caveat.show()
        self._decide()

    def _decide(self) -> None:
        if self._sweep is not None:
            self.decision = Decision.at(self._sweep, self.threshold)
            self.matrix.show_decision(self.decision)
            self.total.setText(f"Total cost {amount(self.decision.cost(self._costs()))}")
            self.moved.emit()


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


def _reading(threshold: float) -> str:
    """Probabilities crowd near 0 and 1, so a threshold there needs its digits."""
    if math.isinf(threshold):
        return "never"
    return f"{100 * threshold:.{14 if threshold > 0.99 else 4}g}%"
