import pytest
from PySide6.QtCore import QLocale, Qt
from PySide6.QtTest import QTest

from nbgui.core.steps.rows import EditCell
from nbgui.gui.tabs.classify.tab import ClassifyTab
from nbgui.gui.tabs.preprocess.tab import PreprocessTab
from nbgui.gui.widgets.number_field import NumberField
from tests.driving import settle
from tests.gui.preprocess.clicking import choose, press, type_in


@pytest.fixture(autouse=True, params=["en_US", "de_DE"])
def _locale(request):
    before = QLocale()
    QLocale.setDefault(QLocale(request.param))
    yield
    QLocale.setDefault(before)


def type_into(view, name, text):
    field = next(field for field in view.findChildren(NumberField) if field.accessibleName() == name)
    field.selectAll()
    QTest.keyClicks(field, text)
    return field


def test_smoothing_takes_either_mark_as_it_is_typed(show_view, workspace):
    tab = show_view(ClassifyTab, "iris")
    for text, value in ("0.5", 0.5), ("0,25", 0.25), ("1e-3", 0.001):
        field = type_into(tab, "Smoothing", text)
        assert (workspace.options.smoothing, field.text()) == (value, text)


@pytest.mark.parametrize(
    ("text", "folds"),
    [("1,000", 1000), ("1.000", 1000), ("2.5", 10), ("2,5", 10), ("0.5", 10), ("-3", 10), ("20000000", 10)],
)
def test_no_key_is_skipped_in_a_whole_number(show_view, workspace, text, folds):
    tab = show_view(ClassifyTab, "iris")
    field = type_into(tab, "Folds", text)
    assert (field.text(), workspace.plan.folds) == (text, folds)
    assert bool(field.accessibleDescription()) == (folds == 10)
    QTest.keyClick(field, Qt.Key.Key_Return)
    assert (field.text(), workspace.plan.folds) == (str(folds), folds)
    QTest.keyClick(field, Qt.Key.Key_Up)
    assert (field.text(), workspace.plan.folds) == (str(folds + 1), folds + 1)


def test_a_dialog_never_applies_another_number_than_was_typed(show_view, workspace):
    tab = show_view(PreprocessTab, "iris")
    dialog = choose(tab, "Set weight")
    type_in(tab, dialog.weight, "2,5x")
    press(tab, "Apply", dialog)
    QTest.keyClick(dialog.weight, Qt.Key.Key_Return)
    settle(workspace)
    assert workspace.recipe.steps == ()
    type_in(tab, dialog.weight, "0,125")
    QTest.keyClick(dialog.weight, Qt.Key.Key_Return)
    settle(workspace)
    assert workspace.prepared.table.attributes[0].weight == 0.125


@pytest.mark.parametrize("mark", ".,")
def test_cuts_filters_and_cells_take_either_mark(show_view, workspace, mark):
    tab = show_view(PreprocessTab, "iris")
    cuts = tab.attribute_view.cuts
    type_in(tab, cuts.typed, f"5{mark}5 6{mark}25")
    press(tab, "Apply")
    assert workspace.recipe.steps[0].rule.cuts == (5.5, 6.25)
    rows = tab.pages.switch.buttons[1]
    QTest.mouseClick(rows, Qt.MouseButton.LeftButton)
    table = tab.pages.currentWidget().table
    table.edit(table.cells.index(0, 1))
    type_in(tab, editor := table.indexWidget(table.cells.index(0, 1)), f"9{mark}5")
    QTest.keyClick(editor, Qt.Key.Key_Return)
    settle(workspace)
    assert EditCell(0, 1, "9.5") in workspace.recipe.steps
    dialog = choose(tab, "Keep or drop")
    type_in(tab, dialog.value, f"5{mark}1")
    press(tab, "Apply", dialog)
    assert workspace.prepared.table.row_count == 9
