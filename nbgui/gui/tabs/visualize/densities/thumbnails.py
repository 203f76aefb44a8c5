"""Every attribute in small, as a list or a grid. Only those in sight are worked out and painted."""

import math
import time
from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractListModel, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QListView

from nbgui.core.arrays import Floats
from nbgui.core.bayes.options import ModelOptions
from nbgui.core.formatting import fixed
from nbgui.core.glossary import meaning
from nbgui.core.insight.densities.gallery import Gallery
from nbgui.core.work import Progress
from nbgui.gui.look import theme
from nbgui.gui.plots.density_sketch import Sketch
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.tabs.visualize.densities.tile import Tile, TilePainter
from nbgui.gui.widgets.table_model import ROOT, Index
from nbgui.gui.widgets.text import tooltip

_LIST_HEIGHTS = 84, 132
_SMALLEST_CELL = QSize(200, 124)
_CELL_SHAPE = 1.6
_KEPT_TILES = 200
_BATCH_SECONDS = 0.04
# While a slider moves, the large plot has the processor to itself.
_AFTER_OPTIONS_MS = 200
# This many past the last in sight are made ready, for the arrow keys.
_AHEAD = 3


class _Attributes(QAbstractListModel):
    def __init__(self) -> None:
        super().__init__()
        self.indices: Sequence[int] = ()
        self.names: Sequence[str] = ()
        self.gains: Floats | None = None
        self.tiles: dict[int, Tile] = {}

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.indices)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        attribute = self.indices[index.row()]
        if role == Qt.ItemDataRole.DisplayRole:
            return self.names[attribute]
        if role != Qt.ItemDataRole.ToolTipRole:
            return None
        lines = [self.names[attribute]]
        if (tile := self.tiles.get(attribute)) and tile.warning:
            lines.append(tile.warning)
        if self.gains is not None:
            lines.append(f"Usefulness {fixed(self.gains[attribute])} bits. {meaning('usefulness')}")
        return tooltip("\n".join(lines))


class Thumbnails(QListView):
    chosen = Signal(int)  # An attribute's index, as the user moves to it.
    opened = Signal()  # By a click or Enter.

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._gallery: Gallery | None = None
        self._as_grid = self._marking = False
        self.attributes = _Attributes()
        self._painter = TilePainter(self, self._describe)
        self.setAccessibleName("Attributes")
        self.setModel(self.attributes)
        self.setItemDelegate(self._painter)
        self.setUniformItemSizes(True)
        self.setMouseTracking(True)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._pause = QTimer(self, singleShot=True, interval=_AFTER_OPTIONS_MS)
        self._pause.timeout.connect(self._fetch)
        self.clicked.connect(self.opened)
        self.activated.connect(self.opened)
        workspace.options_changed.connect(self._pause.start)
        workspace.focus.class_changed.connect(self.viewport().update)

    def set_gallery(self, gallery: Gallery) -> None:
        self._workspace.jobs.cancel(self)
        self._gallery = gallery
        self.attributes.beginResetModel()
        self.attributes.names = self._painter.names = gallery.names
        self.attributes.indices, self.attributes.gains, self.attributes.tiles = (), None, {}
        self.attributes.endResetModel()

    def list_attributes(self, indices: Sequence[int], gains: Floats | None) -> None:
        self.attributes.beginResetModel()
        self.attributes.indices, self.attributes.gains = indices, gains
        self._painter.best_gain = 0.0 if gains is None else max(gains[list(indices)], default=0.0)
        self.attributes.endResetModel()
        self._size_cells()

    def mark(self, attribute: int) -> None:
        """Make it the current one, without a signal."""
        indices = self.attributes.indices
        self._marking = True
        self.setCurrentIndex(self.attributes.index(indices.index(attribute) if attribute in indices else -1))
        self._marking = False

    def set_grid(self, as_grid: bool) -> None:
        self._as_grid = self._painter.captions = as_grid
        self.setFlow(QListView.Flow.LeftToRight if as_grid else QListView.Flow.TopToBottom)
        self.setWrapping(as_grid)
        self._size_cells()
        if as_grid:
            self.scrollToTop()
        else:
            QTimer.singleShot(0, self, lambda: self.scrollTo(self.currentIndex()))

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        if current.isValid() and not self._marking:
            self.chosen.emit(self.attributes.indices[current.row()])

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._size_cells()

    def paintEvent(self, event: QPaintEvent) -> None:
        self._painter.begin(self._workspace.focus.singled_class)
        super().paintEvent(event)
        self._fetch()

    def _describe(self, index: Index) -> tuple[Tile | None, float | None]:
        attribute, gains = self.attributes.indices[index.row()], self.attributes.gains
        return self.attributes.tiles.get(attribute), None if gains is None else float(gains[attribute])

    def _size_cells(self) -> None:
        least, most = (round(theme.scaled(height)) for height in _LIST_HEIGHTS)
        share = self.viewport().height() // max(1, len(self.attributes.indices))
        size = QSize(self.viewport().width(), min(max(share, least), most))
        if self._as_grid:
            # The scroll bar's room is always kept, or its coming and going would change the columns.
            room = self.maximumViewportSize() - QSize(self.verticalScrollBar().sizeHint().width() + 4, 2)
            size = _cell_size(room, len(self.attributes.indices))
        if size != self._painter.cell:
            self._painter.cell = size
            self.scheduleDelayedItemsLayout()
        self.verticalScrollBar().setSingleStep(24)

    def _in_sight(self) -> Sequence[int]:
        cell, first = self._painter.cell, max(0, self.indexAt(self.viewport().rect().topLeft()).row())
        across = max(1, self.viewport().width() // max(1, cell.width()))
        down = self.viewport().height() // max(1, cell.height()) + 2
        return self.attributes.indices[first : first + across * down + _AHEAD]

    def _fetch(self) -> None:
        gallery, options, jobs = self._gallery, self._workspace.options, self._workspace.jobs
        if gallery is None or not self.isVisible() or self._pause.isActive() or jobs.running(self):
            return
        tiles = self.attributes.tiles
        stale = [
            index
            for index in self._in_sight()
            if index not in tiles or tiles[index].options != gallery.trainer.options_for(index, options)
        ]
        if stale:
            jobs.submit(self, lambda progress: _make_tiles(gallery, options, stale, progress), self._take)

    def _take(self, made: dict[int, Tile]) -> None:
        tiles = self.attributes.tiles
        if len(tiles) > _KEPT_TILES:
            for index in tiles.keys() - set(self._in_sight()):
                del tiles[index]
        tiles.update(made)
        self.viewport().update()
        self._fetch()


def _make_tiles(
    gallery: Gallery, options: ModelOptions, indices: list[int], progress: Progress
) -> dict[int, Tile]:
    """As many as are ready in a moment, so that they appear one after another."""
    made, deadline = {}, time.monotonic() + _BATCH_SECONDS
    for index in indices:
        picture = gallery.picture(index, options, progress=progress)
        warning = picture.misfit.finding if picture.misfit else ""
        made[index] = Tile(Sketch.of(picture.estimate), warning, gallery.trainer.options_for(index, options))
        if time.monotonic() > deadline:
            break
    return made


def _cell_size(room: QSize, count: int) -> QSize:
    """The largest cells with which all fit, or else the smallest that can be read."""
    smallest = _SMALLEST_CELL * theme.scaled(1)
    most = max(1, room.width() // smallest.width())

    def cell(columns: int) -> QSize:
        width = room.width() // columns
        return QSize(width, min(room.height() // math.ceil(max(count, 1) / columns), round(0.8 * width)))

    best = max(map(cell, range(1, most + 1)), key=lambda size: min(size.width(), _CELL_SHAPE * size.height()))
    return best if best.height() >= smallest.height() else QSize(room.width() // most, smallest.height())
