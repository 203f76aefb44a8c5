import pytest

from nbgui.gui.tabs.preprocess.tab import PreprocessTab


@pytest.fixture
def tab(show_view):
    return show_view(PreprocessTab, "diabetes")
