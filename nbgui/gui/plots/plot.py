"""The base of every plot."""

from collections.abc import Callable, Sequence
from typing import Any, Literal

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QLineF, QObject, QPoint, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QGraphicsItem, QMenu

from nbgui.gui.look import theme
from nbgui.gui.look.icons import icon
from nbgui.gui.plots.axes import Axis, Scale, Span
from nbgui.gui.plots.keys import Key, Legend, draw_read_out
from nbgui.gui.plots.marks import Mark
from nbgui.gui.plots.panel import Margins, Panel, bottom_margin, left_margin
from nbgui.gui.widgets.controls import button
from nbgui.gui.widgets.legend import ClassLegend
from nbgui.gui.widgets.picture import CORNER, Picture
from nbgui.gui.widgets.text import line_height

_LOWER_SHARE = 0.28
_LEAST_DATA_HEIGHT, _MOST_PAPER_LINES = 110, 60
_ZOOM_KEYS = {Qt.Key.Key_Plus: 0.7, Qt.Key.Key_Equal: 0.7, Qt.Key.Key_Minus: 1 / 0.7}
_PAN_KEYS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, 1),
    Qt.Key.Key_Down: (0, -1),
}


class Plot(Picture):
    """Call draw() with the marks, for each change or frame.

        plot.draw([Curve(x, y, colour=0, fill=0.15)], Axis("age"), Axis("Density"), legend=class_keys(labels))

    The wheel or + and - zoom along the axes in `zoom`; dragging or the arrow keys pan; 0 shows all.
    """

    clicked = Signal(float, float)  # x and y
    double_clicked = Signal(float, float)
    # Which of the draggable Rules, counting only those, and its new place.
    rule_dropped = Signal(int, float)
    singled_out = Signal(object)  # A class's index or None, after a click on the legend.
    of_open_data = False  # Whether its classes are those that the window's own legend names.
    paper_shape = 0.5  # The height of the data on paper, as a share of the width.

    def __init__(
        self,
        name: str,
        *,
        zoom: Literal["x", "xy", ""] = "x",
        read_out: Callable[[float, float], Sequence[Key]] | None = None,
    ) -> None:
        """`read_out` gives the lines to show for the pointer's x and y. Put the weightiest first."""
        super().__init__(name, least_size=(200, 140))
        self._zoom = zoom
        self.single: int | None = None
        self._keys: Sequence[Key] = ()
        self._legend_on_screen = True
        self._view = pg.GraphicsView(self, background=None)
        self._panels = self._upper, self._lower = Panel(), Panel()
        self._legend, self._margins = Legend(), Margins(self._panels)
        self._pointer = _Pointer(self._panels, read_out, both_ways=zoom == "xy")
        self.reset_button = button("Reset zoom", self.reset_zoom, icon="reset_zoom")
        self.reset_button.setParent(self)
        self.reset_button.hide()
        self._lower.hide()
        self._assemble()

    def draw(
        self,
        marks: Sequence[Mark],
        x: Axis,
        y: Axis,
        *,
        legend: Sequence[Key] = (),
        legend_on_screen: bool = True,
        lower: tuple[Sequence[Mark], Axis] | None = None,
    ) -> None:
        """Replace what is shown. `lower` is a second panel's marks and y axis, on the same x axis.

        A saved picture always has its legend. The zoom stays while the axes' titles do.
        """
        lower_marks, lower_y = lower or ((), Axis())
        before = self._upper.whole_x.axis.title, self._upper.whole_y.axis.title
        across = Scale.fitted(x, (mark.extent()[0] for mark in [*marks, *lower_marks]), 0.03)
        self._upper.set_marks(marks, across, y)
        self._lower.set_marks(lower_marks, across, lower_y)
        self._lower.setVisible(lower is not None)
        self._keys, self._legend_on_screen = legend, legend_on_screen
        if x.title != before[0] or (self._zoom == "xy" and y.title != before[1]):
            self.reset_zoom()
        self._arrange()

    @property
    def marks(self) -> list[Mark]:
        """What is drawn, in both panels."""
        return [*self._upper.marks, *self._lower.marks]

    def single_out(self, index: int | None) -> None:
        """Fade the marks of every other class."""
        self.single = index
        for part in (*self._panels, self._legend):
            part.single = index
            part.update()

    def reset_zoom(self) -> None:
        self._upper.show_all()

    def x_span(self) -> Span:
        """The stretch of x that is in view."""
        across = self._upper.frame().across
        return across.value(0), across.value(1)

    def pixel_size(self) -> tuple[float, float]:
        """The x and the y that one pixel covers on linear axes, for finding what is near the pointer."""
        frame = self._upper.frame()
        across, up = frame.across.high - frame.across.low, frame.up.high - frame.up.low
        return across / max(1, frame.rect.width()), up / max(1, frame.rect.height())

    def point_of(self, x: float, y: float) -> QPoint:
        """Where these values are in the widget, and in `canvas`, which takes the mouse."""
        frame = self._upper.frame()
        point: QPointF = self._upper.pos() + QPointF(float(frame.x(x)), float(frame.y(y)))
        return point.toPoint()

    def paper_height(self, width: int) -> int:
        return self._height_around(width, self.paper_shape * width)

    def least_paper_height(self, width: int) -> int:
        return self._height_around(width, _LEAST_DATA_HEIGHT)

    def paint(self, painter: QPainter, rect: QRectF) -> None:
        self._arrange()
        # Rendering the scene instead would export the panels' cached pixels, and clip the axes out of an SVG.
        for item in (self._margins, self._legend, *self._panels):
            if item.isVisible():
                painter.save()
                painter.translate(rect.topLeft() + item.pos())
                item.paint(painter)
                painter.restore()

    def restyle(self) -> None:
        self._view.setBackground(theme.colour("surface"))
        self._arrange()

    def fill_menu(self, menu: QMenu) -> None:
        super().fill_menu(menu)
        if self._zoom:
            menu.addAction(icon("reset_zoom"), "Reset zoom", self.reset_zoom).setEnabled(self._upper.zoomed)

    def sizeHint(self) -> QSize:
        return QSize(480, 320)

    def paintEvent(self, event: QPaintEvent) -> None:
        """The view covers the widget, and paints itself."""

    def resizeEvent(self, event: QResizeEvent) -> None:
        if not self.exporting:
            self._view.setGeometry(self.rect())
        self._arrange()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, panel = Qt.Key(event.key()), self._upper
        if self._zoom and key in _ZOOM_KEYS:
            panel.scaleBy(x=_ZOOM_KEYS[key], y=_ZOOM_KEYS[key] if self._zoom == "xy" else None)
        elif panel.zoomed and key in _PAN_KEYS:
            (right, up), view = _PAN_KEYS[key], panel.viewRect()
            panel.translateBy(x=right * view.width() / 8, y=up * view.height() / 8)
        elif key == Qt.Key.Key_0:
            self.reset_zoom()
        else:
            super().keyPressEvent(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self._pointer.move(None)
        elif event.type() == QEvent.Type.MouseMove and isinstance(event, QMouseEvent):
            self._pointer.move(None if event.buttons() else event.position())
            self.canvas.setCursor(self._cursor_at(event.position()))
        return False

    def _assemble(self) -> None:
        view = self._view
        view.setAntialiasing(True)
        view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        view.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        view.setAcceptDrops(False)  # A file dropped on a plot is for the window.
        self.canvas = view.viewport()
        self.canvas.setAcceptDrops(False)
        self.canvas.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.canvas.installEventFilter(self)
        for item in (self._margins, self._legend, *self._panels, self._pointer):
            view.scene().addItem(item)
        view.scene().sigMouseClicked.connect(self._click)
        for panel in self._panels:
            panel.setMouseEnabled(x=bool(self._zoom), y=self._zoom == "xy" and panel is self._upper)
            panel.sigRangeChanged.connect(self._follow_zoom)
            panel.rule_dropped.connect(self.rule_dropped)
            # So that the marks are not painted again as the pointer moves.
            panel.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        self.restyle()

    def _arrange(self) -> None:
        whole = QRectF(self.rect())
        shown = [panel for panel in self._panels if panel.isVisible()]
        left = round(max(left_margin(panel.frame().up, panel.height(), whole.width()) for panel in shown))
        width = max(1, whole.width() - left - (8 if self.exporting else CORNER))
        indent = 0 if self.exporting else left
        legend_height = self._legend.arrange(self._shown_keys(), left + width - indent, whole.height() / 4)
        top, gap = max(legend_height, line_height("small") // 2), line_height("small") + 4
        height = max(1, whole.height() - top - bottom_margin(self._upper.frame().across, width))
        lower_height = round(_LOWER_SHARE * height) if len(shown) > 1 else -gap
        self._legend.setGeometry(indent, 0, left + width - indent, legend_height)
        self._upper.setGeometry(left, top, width, max(1, height - lower_height - gap))
        self._lower.setGeometry(left, top + height - lower_height, width, max(1, lower_height))
        for item in (self._margins, self._pointer):
            item.setGeometry(whole)
        for item in (self._margins, self._pointer, *self._panels):
            item.update()
        self.reset_button.adjustSize()
        self.reset_button.move(self.width() - self.reset_button.width() - CORNER - 8, round(top) + 8)

    def _shown_keys(self) -> Sequence[Key]:
        if self.exporting:
            return self._keys
        strip = self.window().findChild(ClassLegend) if self.of_open_data else None
        if strip is not None and strip.isVisible() and strip.more.isHidden():
            return [key for key in self._keys if key.colour is None or isinstance(key.colour, str)]
        return self._keys if self._legend_on_screen else ()

    def _height_around(self, width: int, data: float) -> int:
        """The legend and slanted labels add to the height on paper, so that the data keep their room."""
        with self.sized(QSize(width, 2_000)):
            self._arrange()
            around = self.height() - sum(panel.height() for panel in self._panels if panel.isVisible())
        lines = len(self._upper.whole_y.axis.labels or ())
        data = max(data, min(lines, _MOST_PAPER_LINES) * (line_height("small") + 2))
        data *= 1.3 if self._lower.isVisible() else 1
        return max(round(data + around), self.minimumSizeHint().height())

    def _follow_zoom(self, moved: Panel, *unused: object) -> None:
        other = self._lower if moved is self._upper else self._upper
        if any(abs(a - b) > 1e-12 for a, b in zip(other.viewRange()[0], moved.viewRange()[0], strict=True)):
            other.setXRange(*moved.viewRange()[0], padding=0)
        if moved is self._upper:
            self.reset_button.setVisible(moved.zoomed)
            self._arrange()

    def _cursor_at(self, point: QPointF) -> Qt.CursorShape:
        if self._legend.class_at(point) is not None:
            return Qt.CursorShape.PointingHandCursor
        if (panel := _panel_at(self._panels, point)) and panel.rule_at(point) is not None:
            return Qt.CursorShape.SizeHorCursor
        return Qt.CursorShape.ArrowCursor

    def _click(self, event: Any) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        point = event.scenePos()
        if (index := self._legend.class_at(point)) is not None:
            self.single_out(None if index == self.single else index)
            self.singled_out.emit(self.single)
        elif panel := _panel_at(self._panels, point):
            (self.double_clicked if event.double() else self.clicked).emit(*panel.values_at(point))


def _panel_at(panels: Sequence[Panel], point: QPointF) -> Panel | None:
    return next((panel for panel in panels if panel.isVisible() and panel.geometry().contains(point)), None)


class _Pointer(pg.GraphicsWidget):  # type: ignore[misc]
    """The crosshair and the read-out, over everything else."""

    def __init__(
        self,
        panels: Sequence[Panel],
        read_out: Callable[[float, float], Sequence[Key]] | None,
        both_ways: bool,
    ) -> None:
        super().__init__()
        self._panels, self._read_out, self._both_ways = panels, read_out, both_ways
        self._point: QPointF | None = None
        self.setZValue(10)
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)

    def move(self, point: QPointF | None) -> None:
        if self._read_out and point != self._point:
            self._point = point
            self.update()

    def paint(self, painter: QPainter, *unused: object) -> None:
        point = self._point
        if point is None or not self._read_out or not (under := _panel_at(self._panels, point)):
            return
        if not (keys := self._read_out(*under.values_at(point))):
            return
        painter.setPen(QPen(theme.colour("faint"), 1))
        x, y = round(point.x()) + 0.5, round(point.y()) + 0.5
        for area in (panel.geometry() for panel in self._panels if panel.isVisible()):
            painter.drawLine(QLineF(x, area.top(), x, area.bottom()))
        if self._both_ways:
            painter.drawLine(QLineF(under.geometry().left(), y, under.geometry().right(), y))
        draw_read_out(painter, self.rect(), point, keys)
