import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from nbgui.core.data.dataset import Attribute, Dataset, Kind
from nbgui.core.steps.columns import LeaveOut, TreatAsMissing
from nbgui.core.steps.rows import EditCell
from nbgui.gui.plots.histogram import Arrangement
from nbgui.gui.plots.marks import Bars
from nbgui.gui.state.focus import RowToExplain
from nbgui.gui.tabs.preprocess.about_view import AboutView
from nbgui.gui.tabs.preprocess.rows_view import RowsView
from tests.driving import click, find_button, open_dataset, open_sample, settle
from tests.gui.preprocess.clicking import LEFT, PLAIN, cell_point, click_cell, press, texts_of, tick, type_in
from tests.tables import table

CTRL = Qt.KeyboardModifier.ControlModifier


def test_the_table_fills_in_sorts_and_searches(tab):
    assert [texts_of(tab.attributes, column)[1] for column in (0, 1, 2, 3, 5)] == [
        *("plas", "numbers", "0%", "136", "0.190")
    ]
    tab.attributes.sort_by(5, descending=True)
    assert texts_of(tab.attributes, 0)[:3] == ["plas", "mass", "age"]
    type_in(tab, tab.search, "PRE")
    assert texts_of(tab.attributes, 0) == ["preg", "pres"]


def test_the_attribute_follows_the_focus_and_sets_it(tab, workspace):
    click_cell(tab, tab.attributes, 1)
    assert workspace.focus.attribute == 1
    assert texts_of(tab.attribute_view.table, 5) == ["120.89", "109.98", "141.26"]
    workspace.focus.select_attribute(8)
    settle(workspace)
    assert tab.attributes.selected_rows().tolist() == [8]
    assert texts_of(tab.attribute_view.table, 1) == ["500", "268"]
    assert not tab.attribute_view.cuts.isVisible()


def test_the_histogram_counts_on_hover_and_rearranges(tab, workspace):
    plot, preg = tab.attribute_view.plot, workspace.prepared.table.attributes[0].values

    def bars():
        return [mark for mark in plot.marks if isinstance(mark, Bars)]

    assert [key.value for key in plot.read_out(0, 0)] == ["111 rows", "73 (66%)", "38 (34%)"]
    assert bars()[1].top[1] == (preg == 1).sum()
    workspace.focus.single_out(1)
    assert [mark.colour for mark in bars()] == [1, 0]
    press(tab, "Shares")
    assert bars()[1].top[0] == pytest.approx(1)
    press(tab, "Side by side")
    assert [mark.top[0] for mark in bars()] == [73, 38]


def test_ticks_leave_out_and_put_back_with_one_step_at_most(tab, workspace):
    tick(tab, 0)
    tick(tab, 2)
    assert texts_of(tab.steps, 1) == ["Leave out preg and pres"]
    click_cell(tab, tab.attributes, 2, modifier=CTRL)
    tick(tab, 2)
    assert workspace.recipe.steps == ()
    QTest.keyClick(tab.attributes, Qt.Key.Key_Space)
    settle(workspace)
    assert workspace.recipe.steps == (LeaveOut((0, 2)),)
    tick(tab, 8)
    assert workspace.recipe.steps == (LeaveOut((0, 2)),)


def test_findings_are_fixed_dismissed_and_come_back_on_undo(tab, workspace):
    assert tab.findings.text.startswith("insu is 0 in 374 rows")
    assert workspace.recipe.steps == ()
    press(tab, "Treat as missing")
    assert texts_of(tab.attributes, 2)[4] == "49%"
    press(tab, "Dismiss")
    press(tab, "Show")
    assert workspace.focus.attribute == 2
    QTest.mouseClick(tab.undo_button, LEFT)
    settle(workspace)
    assert tab.findings.text.startswith("insu")
    assert tab.findings.text.endswith("(1 of 4)")
    press(tab, "Next")
    assert tab.findings.text.startswith("pres")
    open_sample(workspace, "iris")
    assert not tab.findings.isVisible()


def test_like_findings_are_fixed_in_one_change(tab, workspace):
    press(tab, "Fix all 5")
    assert workspace.recipe.steps == (TreatAsMissing((1, 2, 3, 4, 5), ("0",)),)
    assert not tab.findings.isVisible()
    click(tab.undo_button)
    assert workspace.recipe.steps == ()


def test_the_findings_buttons_stay_where_they_are(tab):
    places = set()
    for _ in range(5):
        places.add(find_button(tab, "Treat as missing").mapTo(tab, tab.rect().topLeft()).toTuple())
        press(tab, "Treat as missing")
    assert len(places) == 1


def test_the_step_list_grows_with_its_steps(tab, workspace):
    for row in range(6):
        workspace.add_step(EditCell(row, 1, "100"))
    settle(workspace)
    assert tab.steps.verticalScrollBar().maximum() == 0


def test_any_step_can_be_taken_out_and_a_skipped_one_says_why(tab, workspace):
    press(tab, "Discretize all")
    workspace.add_step(TreatAsMissing((0,), ("none",)))
    settle(workspace)
    assert "Skipped: “preg” holds numbers" in tab.steps.cells.remark(0)[0]
    assert tab.steps.cells.remark(1)[0] == "refitted in each fold"
    click_cell(tab, tab.steps, 0, 2)
    assert texts_of(tab.steps, 1) == ["Discretize 8 attributes (MDL)"]


def test_rows_are_edited_deleted_and_explained(tab, workspace):
    press(tab, "Rows")
    rows, problems, notices = tab.pages.page(RowsView).table, [], []
    workspace.notice.connect(notices.append)
    workspace.problem.connect(problems.append)
    rows.sort_by(1, descending=True)
    top = rows.cells.source_row(0)
    for typed in "tall", "?":
        click_cell(tab, rows, 0, 2)
        QTest.keyClick(rows, Qt.Key.Key_F2)
        editor = rows.findChild(QLineEdit)
        type_in(tab, editor, typed)
        QTest.keyClick(editor, Qt.Key.Key_Return)
        settle(workspace)
    assert "“tall” is not a number" in notices[0]
    assert problems == []  # Their bar would move the table.
    assert texts_of(tab.steps, 1) == [f"Set pres to missing in row {top + 1}"]
    assert (rows.current_row(), rows.currentIndex().column(), texts_of(rows, 2)[0]) == (top, 2, "?")
    assert workspace.focus.row is None

    QTest.keyClick(rows, Qt.Key.Key_Delete)
    settle(workspace)
    assert set(range(768)) - set(workspace.prepared.table.row_numbers) == {top}
    click_cell(tab, rows, 3)
    QTest.mouseDClick(rows.viewport(), LEFT, PLAIN, cell_point(rows, 3, 1))
    assert workspace.focus.row == RowToExplain(rows.cells.source_row(3))


def test_a_hidden_tab_does_no_work_and_catches_up(tab, workspace):
    tab.hide()
    open_sample(workspace, "iris")
    assert tab.summaries.prepared is not workspace.prepared
    tab.show()
    settle(workspace)
    assert texts_of(tab.attributes, 0)[2] == "petallength"
    press(tab, "About")
    assert "Fisher" in tab.pages.page(AboutView).toPlainText()


AWKWARD = {
    "no rows": table("", x=[]),
    "one row": table("a", x=[1]),
    "only the class": table("ab"),
    "gaps": table(["a", None], [0, 0], x=[None, None], y=[np.inf, 3], z=["<b>R&D", None]),
    "extremes": table("abab", x=[-1e300, 1e300, 0, 1], y=[1e-300, 2e-300, 0, 0], t=1.7e12 + np.arange(4)),
    "many labels": table([str(row % 1000) for row in range(3000)], x=[str(row) for row in range(3000)]),
    "dates": Dataset(
        "", (Attribute("when", Kind.DATE, np.array([0, 2.5e14, np.nan])), Attribute.numeric("y", [1, 2, 3]))
    ),
}


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_data_is_shown_or_explained(tab, workspace, name):
    open_dataset(workspace, AWKWARD[name])
    view = tab.attribute_view
    for index in range(len(AWKWARD[name].attributes)):
        workspace.focus.select_attribute(index)
        view.plot.arrange(list(Arrangement)[index % 3])
        settle(workspace)
        tab.menu.aboutToShow.emit()
        tab.grab()
        assert view.empty.isVisible() or "nan" not in texts_of(view.table, 2)
    press(tab, "Rows")
    tab.grab()
    assert tab.pages.page(RowsView).table.cells.rowCount() == AWKWARD[name].row_count
