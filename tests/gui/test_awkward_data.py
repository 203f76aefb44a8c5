"""Every view of every awkward dataset: no exception, numpy warning or NaN, and the window still fits."""

import re
from dataclasses import replace

import pytest
from PySide6.QtWidgets import QApplication

from nbgui.core.bayes.options import AUTO, ModelOptions
from nbgui.core.bayes.registry import FAMILIES
from nbgui.core.io.write import write_file
from nbgui.gui.dialogs.question import QuestionDialog
from nbgui.gui.state.focus import RowToExplain
from nbgui.gui.widgets.picture import Picture
from nbgui.gui.widgets.table import Table
from tests import errands
from tests.awkward import AWKWARD
from tests.driving import click_tab, open_dataset, settle, shown, texts_on_screen, tour

# The tables that are hardest for each errand. With --thorough, each is done on all.
HARDEST = {
    errands.steps: {"no rows", "all missing", "infinities", "text and dates", "ticked answers", "odd names"},
    errands.class_names: {"no rows", "odd names", "1,000 classes"},
    errands.densities: {"one class", "near 1e300", "only text", "odd names", "100,000 labels"},
    errands.rule: {"two rows", "tiny and heavy weights", "odd names"},
    errands.prediction: {"only the class", "infinities", "free text", "odd names"},
    errands.comparison: {"two rows", "constant"},
    errands.slides: {"no class values", "only the class", "near 1e-300", "free text", "odd names"},
    errands.report: {"one row", "odd names"},
    errands.looks: {"two rows"},
}


def look(window, place):
    settle(window.workspace)  # Which paints it too.
    texts = texts_on_screen(window)
    assert [text for text in texts if re.search(r"\b(nan|inf)\b", text, re.IGNORECASE)] == [], place
    assert window.centralWidget().horizontalScrollBar().maximum() == 0, place
    assert window.centralWidget().verticalScrollBar().maximum() == 0, place


def do(window, errand):
    for place, act in errand(window):
        act()
        look(window, place) if place else settle(window.workspace)


@pytest.mark.parametrize("name", AWKWARD)
def test_every_view(window, name, request, monkeypatch, tmp_path):
    workspace, data = window.workspace, AWKWARD[name]()
    open_dataset(workspace, data)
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
    workspace.set_plan(replace(workspace.plan, folds=2, repeats=2))
    write_file(data, new := tmp_path / "new.arff")
    errands.answer_file_dialogs(monkeypatch.setattr, new, tmp_path)
    for errand in errands.ERRANDS:
        if name in HARDEST[errand] or request.config.getoption("thorough"):
            do(window, errand)
    click_tab(window, "Visualize")
    for options in (AUTO.overriding(0, "kernel"), *(ModelOptions(key, smoothing=0) for key in FAMILIES)):
        workspace.set_options(options)
        for index, attribute in enumerate(workspace.prepared.table.attributes):
            # The families differ only on numbers.
            if not attribute.kind.has_labels or options.numeric == AUTO.numeric:
                workspace.focus.select_attribute(index)
                look(window, f"{options} on attribute {index}")
    if workspace.current_run is not None:
        workspace.focus.explain(RowToExplain(0, workspace.current_run))
        look(window, "a tested row")
        window.start(workspace.compare)
        look(window, "the comparison")


@pytest.mark.parametrize("name", ["two rows", "numeric class", "all missing", "infinities", "odd names"])
def test_the_question(window, name, tmp_path):
    write_file(AWKWARD[name](), table := tmp_path / "table.csv")
    window.files.open(table)
    look(window, "the question")
    assert shown(window, QuestionDialog)
    do(window, errands.question)
