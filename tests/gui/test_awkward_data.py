"""Every view of every awkward dataset: no exception, numpy warning or NaN, and the window still fits."""

import re
from dataclasses import replace

import pytest
from PySide6.QtWidgets import QApplication

from nbgui.core.bayes.options import AUTO, ModelOptions
from nbgui.core.bayes.registry import FAMILIES
from nbgui.gui.state.focus import RowToExplain
from nbgui.gui.widgets.picture import Picture
from nbgui.gui.widgets.table import Table
from tests.awkward import AWKWARD
from tests.driving import open_dataset, settle, shown, texts_on_screen, tour


def look(window, place):
    settle(window.workspace)
    window.grab()
    texts = texts_on_screen(window)
    assert [text for text in texts if re.search(r"\b(nan|inf)\b", text, re.IGNORECASE)] == [], place
    assert window.centralWidget().horizontalScrollBar().maximum() == 0, place
    assert window.centralWidget().verticalScrollBar().maximum() == 0, place


@pytest.mark.parametrize("name", AWKWARD)
def test_every_view(window, name):
    workspace = window.workspace
    open_dataset(workspace, AWKWARD[name]())
    workspace.run()
    settle(workspace)
    assert workspace.current_run is not None or window.messages.text
    for place, act in tour(window, lambda: settle(workspace)):
        act()
        look(window, place)
        for picture in shown(window, Picture):
            assert not re.search(r'[ ,"]-?(nan|inf)[ ,"]', picture.svg()), place
        for table in shown(window, Table):
            table.copy()
            settle(workspace)
            assert not re.search(r"\bnan\b", QApplication.clipboard().text()), place
    for options in (AUTO.overriding(0, "kernel"), *(ModelOptions(key, smoothing=0) for key in FAMILIES)):
        workspace.set_options(options)
        for index in range(len(workspace.prepared.table.attributes)):
            workspace.focus.select_attribute(index)
            look(window, f"{options} on attribute {index}")
    if workspace.current_run is not None:
        workspace.focus.explain(RowToExplain(0, workspace.current_run))
        look(window, "a tested row")
        workspace.set_plan(replace(workspace.plan, folds=2, repeats=2))
        window.start(workspace.compare)
        look(window, "the comparison")
