"""Whatever is drawn can leave the program as a table."""

import csv
import re
from importlib import import_module
from itertools import chain
from pkgutil import walk_packages

from nbgui import gui
from nbgui.core.data.dataset import Attribute, Dataset
from nbgui.gui.plots.scatter import Scatter
from nbgui.gui.tabs.classify.comparison import ComparisonPlot
from nbgui.gui.widgets.picture import Picture
from tests.driving import open_dataset, settle, shown, tour


def test_every_picture_exports_its_numbers_and_the_users_text_stays_text(
    window, classic, choose_file, tmp_path
):
    classes = ["=1+1", "Actual"] * 10
    cells = Attribute.numeric("@x", range(20)), Attribute.nominal("y", "aabb" * 5)
    open_dataset(workspace := window.workspace, Dataset("made", (*cells, Attribute.nominal("z", classes))))
    workspace.run()
    choose_file(out := tmp_path / "numbers.csv")
    tables = {}
    for place, act in chain(
        tour(window, lambda: settle(workspace)), [("", lambda: window.start(workspace.compare))]
    ):
        act()
        settle(workspace)
        for picture in shown(window, Picture):
            picture.export_numbers()
            settle(workspace)
            titles, *rows = csv.reader(out.read_text(encoding="utf-8").splitlines())
            out.unlink()
            assert any(re.fullmatch(r"[-\d.e]+", cell) for row in rows for cell in row), place
            assert not any(cell.startswith(("=", "@")) for row in (titles, *rows) for cell in row), place
            tables[type(picture)] = titles, rows
    assert {ComparisonPlot, Scatter} < tables.keys()
    assert len(tables) >= 10
    titles, rows = tables[Scatter]
    assert [(row[0], row[titles.index("'@x")]) for row in rows] == [(str(x + 1), str(x)) for x in range(20)]


def test_every_kind_of_picture_has_numbers():
    def leaves(kind):
        return [leaf for each in kind.__subclasses__() for leaf in leaves(each)] or [kind]

    for module in walk_packages(gui.__path__, "nbgui.gui."):
        import_module(module.name)
    assert [kind for kind in leaves(Picture) if kind.numbers is Picture.numbers] == []
