from dataclasses import replace

from nbgui.gui.tabs.classify.curves import CurvesPage
from nbgui.gui.tabs.classify.rows import RowsPage
from nbgui.gui.widgets.verdict import VerdictView
from tests.driving import click, find_button, open_dataset, settle
from tests.tables import sample, table


def run(workspace, tab, page):
    workspace.run()
    settle(workspace)
    click(find_button(tab, page))
    settle(workspace)


def test_a_giveaway_is_a_caution_for_runs_and_comparisons(workspace, tab):
    open_dataset(workspace, table("ab" * 30, refund="xy" * 30))
    verdict = tab.findChild(VerdictView)
    for start in workspace.run, workspace.compare:
        start()
        settle(workspace)
        assert verdict.cautions.isVisible()
        assert verdict.cautions.text().startswith("“refund” gives the class away")
        assert "refund" not in verdict.notes.text()


def test_the_caption_of_rows_follows_their_sorting(workspace, tab):
    run(workspace, tab, "Rows")
    page = tab.findChild(RowsPage)
    page.table.sort_by(3, descending=True)
    assert page.table.caption.text() == "768 rows, sorted by “Confidence”, descending"
    page.table.sort_by(-1)
    assert page.table.caption.text() == "768 rows, in the order of the file"


def test_curves_of_other_data_are_drawn_only_on_request_and_named(workspace, tab):
    def names():
        settle(workspace)
        return [series.name for series in page.plot._series]

    def toggle_first():
        page.menu.aboutToShow.emit()
        page.menu.actions()[0].trigger()

    for _ in range(3):
        run(workspace, tab, "Curves")
    page = tab.findChild(CurvesPage)
    toggle_first()
    assert len(names()) == 2
    open_dataset(workspace, replace(sample("diabetes"), name="clinic"))
    run(workspace, tab, "Curves")
    assert len(names()) == 1
    toggle_first()
    assert names()[1].startswith("diabetes.arff: ")
