import pytest
from PySide6.QtCore import QEvent, QSettings

from nbgui.core.bayes.options import ModelKind
from nbgui.gui.look import theme
from nbgui.gui.shell import recovery
from nbgui.gui.shell.window import MainWindow
from nbgui.gui.state.remembered import remember_model
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.widgets import dialogs
from tests.driving import open_dataset, open_sample, settle


@pytest.fixture(autouse=True)
def _own_settings(qapp, tmp_path, monkeypatch):
    """No test sees another's settings, or the user's."""
    qapp.setOrganizationName("nbgui")
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "settings"))
    monkeypatch.setattr(recovery, "recovery_root", lambda: tmp_path / "recovery")
    theme.apply(theme.Mode.LIGHT, zoom=1)


@pytest.fixture(autouse=True)
def _yardsticks_on_request(request, monkeypatch):
    """They take hundreds of fits, so only tests marked `yardsticks` wait for them."""
    if not request.node.get_closest_marker("yardsticks"):
        monkeypatch.setattr("nbgui.core.evaluation.yardsticks.YARDSTICKS", ())


@pytest.fixture
def classic(_own_settings):
    """The user has chosen the classic model before."""
    remember_model(ModelKind.CLASSIC)


@pytest.fixture
def workspace(qapp):
    made = Workspace()
    crashes = []
    made.jobs.crashed.connect(crashes.append)
    yield made
    made.close()
    if crashes:
        raise crashes[0]


@pytest.fixture
def make_window(qapp):
    windows, crashes = [], []

    def make():
        made = MainWindow()
        made.workspace.jobs.crashed.connect(crashes.append)
        made.showNormal()
        made.resize(1280, 720)
        windows.append(made)
        return made

    yield make
    for made in windows:
        made.workspace.close()
        made.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    if crashes:
        raise crashes[0]


@pytest.fixture
def window(make_window):
    return make_window()


@pytest.fixture
def choose_file(monkeypatch):
    """Call it with the path that the next file dialogs are to return."""

    def choose(path):
        monkeypatch.setattr(dialogs, "ask_open_path", lambda *arguments: path)
        monkeypatch.setattr(dialogs, "ask_save_path", lambda *arguments: path)

    return choose


@pytest.fixture
def show_view(qtbot, workspace):
    """Call it with a view's class, a sample's name or a dataset to open first, and the view's height."""

    def show(kind, data, height=570, **settings):
        if data is not None:
            (open_sample if isinstance(data, str) else open_dataset)(workspace, data)
        views.append(view := kind(workspace, **settings))
        qtbot.addWidget(view)
        view.resize(1260, height)
        view.show()
        settle(workspace)
        return view

    views = []  # qtbot holds them only weakly.
    return show
