import pytest

from nbgui.gui.tabs.classify.tab import ClassifyTab
from tests.driving import open_sample


@pytest.fixture
def tab(qtbot, workspace):
    open_sample(workspace, "diabetes")
    made = ClassifyTab(workspace)
    qtbot.addWidget(made)
    made.resize(1260, 570)
    made.show()
    return made
