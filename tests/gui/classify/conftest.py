import pytest

from nbgui.gui.tabs.classify.tab import ClassifyTab


@pytest.fixture
def tab(show_view):
    return show_view(ClassifyTab, "diabetes")
