"""The menus and their keys."""

import sys
from collections.abc import Callable
from functools import partial
from typing import Protocol

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar

from nbgui.core.errors import UserError
from nbgui.core.formatting import percent
from nbgui.core.samples import SAMPLES
from nbgui.gui.look import theme, zoom
from nbgui.gui.look.icons import icon
from nbgui.gui.shell.desktop import add_to_desktop
from nbgui.gui.shell.files import Files
from nbgui.gui.shell.recent import recent_files
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.tabs import TAB_TITLES, Tab
from nbgui.gui.widgets.shortcuts import PRESENT
from nbgui.gui.widgets.text import literal

THEME_SETTING = "theme"
THEME_NAMES = {theme.Mode.SYSTEM: "As the &system", theme.Mode.LIGHT: "&Light", theme.Mode.DARK: "&Dark"}


def saved_theme() -> theme.Mode:
    saved = QSettings().value(THEME_SETTING)
    return next((mode for mode in theme.Mode if mode == saved), theme.Mode.SYSTEM)


class Commands(Protocol):
    """What the menus ask of the window."""

    def open_tab(self, tab: Tab) -> None: ...
    def start(self, run: Callable[[], None]) -> None: ...
    def make_report(self) -> None: ...
    def present(self) -> None: ...
    def show_guide(self) -> None: ...
    def show_about(self) -> None: ...
    def close(self) -> bool: ...


class Menus:
    def __init__(self, bar: QMenuBar, workspace: Workspace, files: Files, window: Commands) -> None:
        self._workspace, self._files, self._window = workspace, files, window
        self._for_data: list[QAction] = []
        self._file(bar.addMenu("&File"))
        self._edit(bar.addMenu("&Edit"))
        self._view(bar.addMenu("&View"))
        self._model(bar.addMenu("&Model"))
        help_menu = bar.addMenu("&Help")
        self._add(help_menu, "&Guide and glossary", window.show_guide, "F1", "help")
        if sys.platform != "win32":  # There the installer does it.
            place = "Applications" if sys.platform == "darwin" else "the desktop’s menu"
            self._add(help_menu, f"A&dd nbgui to {place}", self._add_to_desktop)
        self._add(help_menu, "&About nbgui", window.show_about)
        workspace.opened.connect(self._enable)
        files.origin_changed.connect(self._enable)
        workspace.jobs.activity.connect(lambda activity: self._stop.setEnabled(activity is not None))
        self._enable()

    def _file(self, menu: QMenu) -> None:
        files = self._files
        self._add(menu, "&Open…", files.browse, "Ctrl+O", "open")
        self._recent = menu.addMenu("Open &recent")
        menu.aboutToShow.connect(self._list_recent)
        samples = menu.addMenu("Open a sa&mple")
        for sample in SAMPLES:
            self._add(samples, f"{sample.title} ({sample.name})", partial(files.open, sample.path))
        self._change = self._add(menu, "&Change how it is read…", files.change_reading)
        menu.addSeparator()
        self._for_data += [
            self._add(menu, "&Save project", files.save, "Ctrl+S", "save"),
            self._add(menu, "Save project &as…", files.save_as, "Ctrl+Shift+S"),
            self._add(menu, "Save &data as…", files.save_data, "Ctrl+E", "export"),
            self._add(menu, "Make a repor&t…", self._window.make_report, "Ctrl+P", "report"),
        ]
        menu.addSeparator()
        self._add(menu, "&Quit", self._window.close, "Ctrl+Q")

    def _edit(self, menu: QMenu) -> None:
        history = self._workspace.history
        undo = self._add(menu, "&Undo", history.undo, "Ctrl+Z", "undo")
        redo = self._add(menu, "&Redo", history.redo, picture="redo")
        redo.setShortcuts([QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")])
        for action, text in ((undo, history.undo_text), (redo, history.redo_text)):
            history.changed.connect(partial(_name_change, action, action.text(), text))
            action.setEnabled(False)
        menu.addSeparator()
        self._add(menu, "&Paste a table", self._files.paste, "Ctrl+V", "paste")

    def _view(self, menu: QMenu) -> None:
        for number, (tab, title) in enumerate(TAB_TITLES.items(), start=1):
            self._for_data.append(
                self._add(menu, f"&{title}", partial(self._window.open_tab, tab), f"Ctrl+{number}")
            )
        menu.addSeparator()
        self._for_data.append(self._add(menu, "Pre&sent", self._window.present, PRESENT, "present"))
        menu.addSeparator()
        self._zoom(menu)
        themes = menu.addMenu("&Theme")
        group = QActionGroup(themes)
        for mode, name in THEME_NAMES.items():
            action = group.addAction(self._add(themes, name, partial(_choose_theme, mode)))
            action.setCheckable(True)
            action.setChecked(mode == theme.mode())

    def _zoom(self, menu: QMenu) -> None:
        # Plus needs Shift on many keyboards, where the same key gives = without it.
        for text, steps, keys in (
            ("Zoom &in", 1, ["Ctrl++", "Ctrl+="]),
            ("Zoom &out", -1, ["Ctrl+-"]),
            ("&Actual size", 0, ["Ctrl+0"]),
        ):
            action = self._add(menu, text, partial(self._step_zoom, steps))
            action.setShortcuts([*map(QKeySequence, keys)])
            action.setShortcutContext(Qt.ShortcutContext.ApplicationShortcut)  # In the guide too.
            action.setAutoRepeat(False)
        sizes = menu.addMenu("&Zoom to")
        group = QActionGroup(sizes)
        for step in zoom.STEPS:
            action = group.addAction(self._add(sizes, percent(step, 0), partial(self._set_zoom, step)))
            action.setCheckable(True)
        sizes.aboutToShow.connect(lambda: group.actions()[zoom.STEPS.index(theme.zoom())].setChecked(True))

    def _step_zoom(self, steps: int) -> None:
        place = min(max(zoom.STEPS.index(theme.zoom()) + steps, 0), len(zoom.STEPS) - 1)
        self._set_zoom(zoom.STEPS[place] if steps else 1.0)

    def _set_zoom(self, factor: float) -> None:
        zoom.set_zoom(factor)
        self._workspace.notice.emit(f"Zoom {percent(factor, 0)}")

    def _model(self, menu: QMenu) -> None:
        workspace = self._workspace
        run, compare = (partial(self._window.start, act) for act in (workspace.run, workspace.compare))
        self._for_data += [
            self._add(menu, "&Run", run, "Ctrl+R", "run"),
            self._add(menu, "&Compare all", compare, "Ctrl+Shift+R", "compare"),
        ]
        self._stop = self._add(menu, "&Stop", workspace.jobs.stop, "Esc", "stop")
        self._stop.setEnabled(False)

    def _add(
        self, menu: QMenu, text: str, act: Callable[[], object], keys: str = "", picture: str = ""
    ) -> QAction:
        action = menu.addAction(text)
        action.triggered.connect(lambda: act())
        action.setShortcut(QKeySequence(keys))
        if picture:
            action.setIcon(icon(picture))
        return action

    def _add_to_desktop(self) -> None:
        try:
            self._workspace.notice.emit(add_to_desktop())
        except UserError as error:
            self._workspace.problem.emit(error)

    def _list_recent(self) -> None:
        self._recent.clear()
        for path in recent_files():
            self._add(self._recent, literal(path.name), partial(self._files.open, path))
        self._recent.setEnabled(not self._recent.isEmpty())

    def _enable(self) -> None:
        for action in self._for_data:
            action.setEnabled(self._workspace.source is not None)
        self._change.setEnabled(self._files.changeable)


def _name_change(action: QAction, verb: str, text: Callable[[], str]) -> None:
    action.setText(f"{verb} {literal(text())}".strip())
    action.setEnabled(bool(text()))


def _choose_theme(mode: theme.Mode) -> None:
    QSettings().setValue(THEME_SETTING, mode.value)
    theme.apply(mode)
