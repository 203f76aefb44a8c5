import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt

from nbgui.core.data.dataset import Attribute
from nbgui.gui.widgets.columns import Column
from nbgui.gui.widgets.table import Table


@pytest.fixture
def table(qtbot, jobs):
    made = Table(jobs, "People")
    qtbot.addWidget(made)
    names = Column.of(Attribute.nominal("name", ["=1+1", "a\tb", None, "<=50K"]), is_class=True)
    made.show_columns([names, Column("size", np.array([2.0, np.nan, 1234.56789, -1.0]))])
    made.show()
    return made


def shown(table, column):
    return [table.cells.index(row, column).data() for row in range(table.cells.rowCount())]


def test_clicks_on_a_title_sort_up_down_and_back_with_missing_cells_last(qtbot, table):
    header = table.horizontalHeader()
    table.select_rows([3])
    for expected in (["-1", "2", "1,235", "?"], ["1,235", "2", "-1", "?"], ["2", "?", "1,235", "-1"]):
        spot = QPoint(header.sectionPosition(1) + 20, 10)
        qtbot.mouseClick(header.viewport(), Qt.MouseButton.LeftButton, pos=spot)
        assert shown(table, 1) == expected
        assert table.selected_rows().tolist() == [3]


def test_copied_text_has_whole_numbers_and_no_formulas(qtbot, qapp, jobs, table):
    table.select_rows([0, 1, 2])
    qtbot.keyClick(table, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    qtbot.waitUntil(lambda: jobs.idle)
    assert qapp.clipboard().text() == 'name\tsize\n\'=1+1\t2\n"a\tb"\t\n\t1234.56789\n'


def test_export_keeps_the_filter_and_the_order(qtbot, jobs, table, choose_file, tmp_path):
    table.show_columns(table.cells.columns[1:], np.array([0, 3]), row_numbers=np.arange(4))
    table.sort_by(0)
    choose_file(tmp_path / "out.csv")
    table.export()
    qtbot.waitUntil(lambda: jobs.idle)
    cells = np.loadtxt(tmp_path / "out.csv", delimiter=",", skiprows=1, encoding="utf-8")
    assert cells.tolist() == [[4, -1], [1, 2]]


def test_a_large_table_reads_only_the_cells_in_sight(qtbot, jobs, table):
    read = set()
    table.show_columns([Column("n", np.arange(200_000), lambda value: read.add(value) or str(value))])
    table.sort_by(0, descending=True)
    qtbot.waitUntil(lambda: jobs.idle)
    table.selectAll()
    table.grab()
    assert np.array_equal(table.selected_rows(), np.arange(200_000)[::-1])
    assert len(read) < 200


def test_dispensable_columns_give_way_before_it_scrolls_sideways(qtbot, table):
    table.show_columns([Column(title, [1], width=100, dispensable=title in "bc") for title in "abcd"])
    for width, hidden in ((250, "bc"), (350, "b"), (450, "")):
        table.resize(width, 200)
        assert "".join(title for at, title in enumerate("abcd") if table.isColumnHidden(at)) == hidden
