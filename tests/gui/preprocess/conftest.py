import pytest

from nbgui.gui.tabs.preprocess.tab import PreprocessTab
from tests.driving import open_sample, settle


@pytest.fixture
def tab(qtbot, workspace):
    """The tab, in view, on diabetes."""
    open_sample(workspace, "diabetes")
    made = PreprocessTab(workspace)
    qtbot.addWidget(made)
    made.resize(1256, 570)
    made.show()
    settle(workspace)
    return made
