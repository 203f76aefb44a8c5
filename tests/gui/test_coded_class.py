"""Choosing a column of codes as the class."""

import json
import shlex

from nbgui.cli import main
from nbgui.core.data.dataset import Kind
from nbgui.core.reports.page.command import command
from nbgui.core.work import silent
from tests.driving import open_file, settle

ROWS = "".join(f"{row % 2},{row}.5,{'ab'[row % 5 < 2]},{row % 7}\n" for row in range(40))


def open_rows(workspace, folder):
    path = folder / "rows.csv"
    path.write_text(f"lived,x,kind,class\n{ROWS}")
    open_file(workspace, path)
    settle(workspace)


def test_codes_become_categories_in_one_change(workspace, tmp_path):
    open_rows(workspace, tmp_path)
    workspace.set_target(0)
    settle(workspace)
    assert workspace.prepared.training.class_labels == ("0", "1")
    workspace.history.undo()
    settle(workspace)
    assert (workspace.recipe.target, workspace.prepared.table.attributes[0].kind) == (3, Kind.NUMERIC)
    workspace.set_target(1)
    assert workspace.recipe.steps == ()


def test_the_command_keeps_the_first_class_as_categories(workspace, tmp_path, monkeypatch, capsys):
    open_rows(workspace, tmp_path)
    workspace.set_target(2)
    settle(workspace)
    assert "--type class=nominal" in command(workspace.setup()(silent))
    monkeypatch.chdir(tmp_path)
    assert main(shlex.split("evaluate rows.csv --class lived --json")) == 0
    assert [row["class"] for row in json.loads(capsys.readouterr().out)["per_class"]] == ["0", "1"]
