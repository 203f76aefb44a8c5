"""Rows by two attributes, over the regions in which a model of those two decides on each class."""

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent

from nbgui.core.arrays import Ints
from nbgui.core.data.labels import value_text
from nbgui.core.formatting import counted, quoted
from nbgui.core.insight.regions import Plane
from nbgui.core.reports.explanation import chance
from nbgui.gui.plots.axes import Axis
from nbgui.gui.plots.keys import Key, class_keys
from nbgui.gui.plots.marks import Mark, Points, Regions, Segments, Text
from nbgui.gui.plots.plot import Plot
from nbgui.gui.widgets.columns import Column

# How near the pointer must be to a point, in pixels.
_REACH = 8
# With more pieces than this, borders would bury the regions.
_MOST_BORDERS = 8_000


class Scatter(Plot):
    """A click opens a point's row. So does Enter, after Space has stepped to it, the mistakes first."""

    row_opened = Signal(int)
    of_open_data = True
    paper_shape = 0.7

    def __init__(self) -> None:
        super().__init__("Scatter plot", zoom="xy", read_out=self.read_out)
        self.plane: Plane | None = None
        self._step = -1
        self.setAccessibleDescription("Space steps through the points, and Enter explains one.")
        self.clicked.connect(lambda x, y: self._open(self._nearest(x, y)))

    def show_plane(self, plane: Plane) -> None:
        self.plane, self._step = plane, -1
        self.setAccessibleName(f"{plane.up.attribute.name} against {plane.across.attribute.name}")
        self._redraw()

    def numbers(self) -> list[Column]:
        """The rows' own values, without the jitter."""
        if (plane := self.plane) is None:
            return []
        training = plane.model.training
        order = np.argsort(plane.rows)
        table, labels = training.table.take(plane.rows[order]), training.class_labels
        return [
            Column("Row", table.row_numbers + 1),
            *(Column.of(table.attributes[side.index]) for side in (plane.across, plane.up)),
            Column("Actual", [labels[at] for at in plane.actual[order]]),
            Column("Answer by these two", [labels[at] for at in plane.predicted[order]]),
        ]

    def note(self) -> str:
        if (plane := self.plane) is None:
            return ""
        notes = ["The background is the answer, fainter where it is less sure."]
        if len(plane.rows) < plane.eligible_rows:
            notes.append(f"A random sample of {len(plane.rows):,} of {plane.eligible_rows:,} rows.")
        sides = plane.across, plane.up
        for side in sides:
            if side.codes is not None and len(side.codes) < (total := len(side.attribute.labels)):
                name = quoted(side.attribute.name)
                notes.append(f"The {len(side.codes)} commonest of {total:,} labels of {name}.")
        if plane.absent_rows:
            absent = counted(plane.absent_rows, "row")
            notes.append(f"Not shown: {absent} with a value missing or off the plot.")
        if any(side.jitter for side in sides):
            notes.append("Points with equal values are jittered apart.")
        return " ".join(notes)

    def single_out(self, index: int | None) -> None:
        super().single_out(index)
        self._redraw()

    def read_out(self, x: float, y: float) -> list[Key]:
        if (plane := self.plane) is None:
            return []
        labels = plane.model.training.class_labels
        if (point := self._nearest(x, y)) is None:
            chances = plane.probabilities_at(x, y)
            return [Key(labels[at], int(at), chance(chances[at])) for at in np.argsort(-chances)[:4]]
        row, actual, said = plane.rows[point], int(plane.actual[point]), int(plane.predicted[point])
        attributes = plane.across.attribute, plane.up.attribute
        return [
            Key(self._row_name(point), value="click to explain"),
            *(Key(of.name, value=value_text(of, of.values[row])[:40]) for of in attributes),
            Key(labels[actual], actual, "actual"),
            Key(labels[said], said, "by these two"),
        ]

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and self.plane and len(self.plane.rows):
            backwards = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            self._step = (max(self._step, 0) - 1 if backwards else self._step + 1) % len(self.plane.rows)
            self._redraw()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._open(self._stepped_point())
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._redraw()

    def _stepped_point(self) -> int | None:
        if self.plane is None or self._step < 0:
            return None
        return int(np.lexsort((self.plane.x, ~self.plane.mistakes))[self._step])

    def _row_name(self, point: int) -> str:
        assert self.plane is not None
        return f"Row {self.plane.model.training.table.row_numbers[self.plane.rows[point]] + 1:,}"

    def _nearest(self, x: float, y: float) -> int | None:
        across, up = self.pixel_size()
        return self.plane.nearest(x, y, (_REACH * across, _REACH * up)) if self.plane else None

    def _open(self, point: int | None) -> None:
        if self.plane is not None and point is not None:
            self.row_opened.emit(int(self.plane.rows[point]))

    def _redraw(self) -> None:
        if (plane := self.plane) is None:
            return
        single = self.single
        shown = plane.regions if single is None else np.where(plane.regions == single, single, -1)
        marks: list[Mark] = [Regions(shown, plane.across.span, plane.up.span, 0.07 + 0.15 * plane.leads)]
        marks += [*_borders(plane, shown), *_points(plane, self.height())]
        if (point := self._stepped_point()) is not None:
            x, y = plane.x[point], plane.y[point]
            marks.append(Points(x, y, colour="text", size=16, shape="ring", screen_only=True))
            marks.append(Text(x, y, self._row_name(point), anchor=(0.5, 1.5), screen_only=True))
        legend = [Key("Mistake", "muted", shape="cross"), *class_keys(plane.model.training.class_labels)]
        across, up = (
            Axis.of(side.attribute, side.span, labels=side.labels) for side in (plane.across, plane.up)
        )
        self.draw(marks, across, up, legend=legend)


def _borders(plane: Plane, regions: Ints) -> list[Mark]:
    """Lines between the cells of different classes."""
    x = np.linspace(*plane.across.span, regions.shape[1] + 1)
    y = np.linspace(*plane.up.span, len(regions) + 1)
    line, column = np.nonzero(regions[:, 1:] != regions[:, :-1])
    upright = x[column + 1], y[line], x[column + 1], y[line + 1]
    line, column = np.nonzero(regions[1:] != regions[:-1])
    lying = x[column], y[line + 1], x[column + 1], y[line + 1]
    if len(upright[0]) + len(lying[0]) > _MOST_BORDERS:
        return []
    return [Segments(*ends, colour="faint", width=0.8) for ends in (upright, lying)]


def _points(plane: Plane, height: int) -> list[Mark]:
    """Two marks for each class: dots, and over all dots the crosses of its mistakes."""
    size = float(np.interp(np.log10(max(len(plane.rows), 1)), (1.3, 2.2, 3.5), (11, 7.5, 4)))
    size *= float(np.interp(height, (450, 800), (1, 1.35)))
    marks: list[Mark] = []
    for wrong in (False, True):
        for of_class in np.unique(plane.actual[plane.mistakes == wrong]).tolist():
            own = (plane.actual == of_class) & (plane.mistakes == wrong)
            x, y = plane.x[own], plane.y[own]
            if wrong:
                marks.append(Points(x, y, colour=of_class, size=size + 0.5, shape="cross"))
            else:
                marks.append(Points(x, y, colour=of_class, size=size, opacity=0.75))
    return marks
