import pytest
from PySide6.QtCore import QSettings

from nbgui.gui import theme
from nbgui.gui.workspace import Workspace


@pytest.fixture(autouse=True)
def _own_settings(qapp, tmp_path):
    """No test sees another's settings, or the user's."""
    qapp.setOrganizationName("nbgui")
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "settings"))
    theme.apply(theme.Mode.LIGHT)


@pytest.fixture
def workspace(qapp):
    made = Workspace()
    crashes = []
    made.jobs.crashed.connect(crashes.append)
    yield made
    made.jobs.shutdown()
    if crashes:
        raise crashes[0]
