"""Choosing the size at which a picture is saved."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QRectF, QSettings, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from nbgui.core.errors import UserError
from nbgui.gui.look import theme
from nbgui.gui.look.theme import GAP
from nbgui.gui.widgets import dialogs
from nbgui.gui.widgets.controls import Segmented, button, tick_box
from nbgui.gui.widgets.dialogs import Dialog
from nbgui.gui.widgets.layout import STRETCH, column, row
from nbgui.gui.widgets.number_field import NumberField
from nbgui.gui.widgets.sheet import FORMATS, INCH, LEAST_POINTS, Paper, Sheet
from nbgui.gui.widgets.text import ElidedLabel

_SIZES = {
    "Journal column": Paper(85, None, 8),
    "Page": Paper(170, None, 9),
    "Slide": Paper(338.7, 190.5, 18),
}
_TYPED = len(_SIZES)
_RANGES = {"Width": (30, 1200, " mm"), "Height": (20, 1200, " mm"), "Text": (5, 72, " pt")}


class SheetDialog(Dialog):
    """The choices last, so that the figures of one paper come out alike."""

    copy_wanted = Signal(object)  # a Sheet
    save_wanted = Signal(object, object)  # a Sheet and a Path

    def __init__(self, picture: QWidget, sheet_on: Callable[[Paper], Sheet]) -> None:
        super().__init__(picture, "Save picture")
        self._name, self._sheet_on = picture.accessibleName(), sheet_on
        tips = [f"{paper.width:.0f} mm wide, with text of {paper.points} points" for paper in _SIZES.values()]
        self.sizes = Segmented("Size", [*_SIZES, "Typed"], tips)
        self.formats = Segmented("Format", [end[1:].upper() for end in FORMATS], [*FORMATS.values()])
        self.fields = [
            NumberField(name, low, high, self._typed, decimals=1, suffix=unit)
            for name, (low, high, unit) in _RANGES.items()
        ]
        self.titled = tick_box(
            "Title", lambda _: self._show(), "Leave it out if the figure gets a caption.", True
        )
        self.preview, self.remark = _Preview(), ElidedLabel(role="muted")
        self._pause = QTimer(self, singleShot=True, interval=150)
        self._pause.timeout.connect(self._show)
        self._arrange()
        self._recall()
        self.sizes.changed.connect(self._show)
        self.formats.changed.connect(self._show)
        self._show()

    def paper(self) -> Paper:
        width, height, points = (field.value() for field in self.fields)
        paper = [*_SIZES.values(), Paper(width, height, points)][self.sizes.index]
        return replace(paper, titled=self.titled.isChecked())

    def _arrange(self) -> None:
        save = button("Save…", self._save, kind="primary", default=True)
        copy = button("Copy", self._copy, icon="copy", tip="Copy the picture at this size")
        typed = row(*((field.titled(), 1) for field in self.fields))
        typed.addWidget(self.titled, alignment=Qt.AlignmentFlag.AlignBottom)
        ending = row(self.formats, STRETCH, copy, button("Cancel", self.reject), save)
        self.setLayout(column(self.sizes, typed, (self.preview, 1), self.remark, ending, margin=2 * GAP))
        self.resize(QSize(640, 620) * theme.scaled(1))

    def _recall(self) -> None:
        settings = QSettings()
        for name, switch in (("size", self.sizes), ("format", self.formats)):
            switch.set_index(int(_recalled(name, 0, len(switch.buttons) - 1, 0)))
        for field, (name, (low, high, _)) in zip(self.fields, _RANGES.items(), strict=True):
            field.show_value(_recalled(name, low, high, low))
        self.titled.setChecked(bool(settings.value("picture/titled", True, bool)))

    def _remember(self) -> None:
        chosen = {"size": self.sizes.index, "format": self.formats.index, "titled": self.titled.isChecked()}
        typed = dict(zip(_RANGES, (field.value() for field in self.fields), strict=True))
        for name, value in (chosen | typed).items():
            QSettings().setValue(f"picture/{name}", value)

    def _typed(self, value: float) -> None:
        self.sizes.set_index(_TYPED)
        self._pause.start()

    def _show(self) -> None:
        paper = self.paper()
        sheet = self._sheet_on(paper)
        if self.sizes.index != _TYPED:
            values = paper.width, round(sheet.millimetres.height(), 1), paper.points
            for field, value in zip(self.fields, values, strict=True):
                field.show_value(value)
        self.preview.show_sheet(sheet)
        self.remark.setText(_remark(sheet, paper, self._extension))

    @property
    def _extension(self) -> str:
        return list(FORMATS)[self.formats.index]

    def _sheet(self) -> Sheet | None:
        """None while a field holds no fit number, which the field then says."""
        for field in self.fields:
            try:
                field.typed_value()
            except UserError:
                field.finish_typing()
                return None
        self._remember()
        return self._sheet_on(self.paper())

    def _copy(self) -> None:
        if sheet := self._sheet():
            self.copy_wanted.emit(sheet)
            self.accept()

    def _save(self) -> None:
        formats = {self._extension: ""} | FORMATS  # The chosen one comes first.
        if (sheet := self._sheet()) and (
            path := dialogs.ask_save_path(self, "Save picture", self._name, formats)
        ):
            self.save_wanted.emit(sheet, path)
            self.accept()


def _recalled(name: str, low: float, high: float, otherwise: float) -> float:
    value = QSettings().value(f"picture/{name}", otherwise, float)
    return value if isinstance(value, float) and low <= value <= high else otherwise


def _remark(sheet: Sheet, paper: Paper, extension: str) -> str:
    if sheet.points < paper.points - 0.25:
        advice = " Choose a larger size." * (sheet.points < LEAST_POINTS)
        return f"So that everything fits, the text is {sheet.points:.1f} points.{advice}"
    if extension == ".png":
        return f"{sheet.dots_per_inch} dots to the inch."
    return "Lines and text stay sharp at any size."


class _Preview(QWidget):
    def __init__(self) -> None:
        super().__init__(accessibleName="Preview")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(120, 120)
        self.sheet: Sheet | None = None
        self._image = QImage()

    def show_sheet(self, sheet: Sheet | None) -> None:
        self.sheet = sheet
        if sheet is not None and self.isVisible():
            size, room = sheet.millimetres, self.size() - QSize(2 * GAP, 2 * GAP)
            fitting = INCH * min(room.width() / size.width(), room.height() / size.height())
            self._image = sheet.image(fitting * self.devicePixelRatioF())
            self._image.setDevicePixelRatio(self.devicePixelRatioF())
            self.update()

    def showEvent(self, event: object) -> None:
        self.show_sheet(self.sheet)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.show_sheet(self.sheet)

    def paintEvent(self, event: QPaintEvent) -> None:
        page = QRectF(self.rect())
        page.setSize(self._image.deviceIndependentSize())
        page.moveCenter(QRectF(self.rect()).center())
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.colour("sunken"))
            painter.drawImage(page.topLeft().toPoint(), self._image)
