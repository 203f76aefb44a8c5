"""Whatever the spelling, steps and options, every way of asking gives the same chances."""

import csv
import json
from dataclasses import dataclass
from datetime import date

import numpy as np
import pytest
from scipy.ndimage import map_coordinates
from scipy.special import softmax

from nbgui.cli import main
from nbgui.core.actions.new_rows import save_answers
from nbgui.core.bayes.options import CutMethod, CutRule, ModelKind, ModelOptions, Prior
from nbgui.core.bayes.registry import FAMILIES
from nbgui.core.data.dataset import Kind
from nbgui.core.io.source import ReadOptions
from nbgui.core.project import Project
from nbgui.core.project.save import save_project
from nbgui.core.steps.columns import LeaveOut, MergeLabels, Rename, SetWeight, TreatAsMissing
from nbgui.core.steps.conversions import MONTHS, ChangeType, DatePart, TakeDatePart
from nbgui.core.steps.learned import Discretize, ReplaceMissing
from nbgui.core.steps.rows import DropDuplicates, FilterRows, Relation, SampleRows
from nbgui.core.work import silent
from nbgui.gui.tabs.classify.other_files import predict_file
from tests.driving import open_file, settle
from tests.reporting import Page

NAMES = ["income", "rate", "visits", "town", "day"]
INCOME, RATE, VISITS, TOWN, DAY = range(5)
TOWNS = ["Køge", "Malmö", "NA", "Oslo"]
# By field of ModelOptions, which names the option on the command line too. Add new options here.
MODEL_CHOICES = {
    "numeric": list(FAMILIES),
    "prior": list(Prior),
    "smoothing": [1.0, 0.5],
    "bandwidth": [1.0, 2.0],
    "round_to_precision": [True, False],
    "weka_rounding": [False, True],
}
# Each is taken or not, in this order. Add new steps here.
STEP_CHOICES = [
    Rename(RATE, "pace"),
    TreatAsMissing((VISITS,), ("0",)),
    ChangeType((VISITS,), Kind.NOMINAL),
    MergeLabels((TOWN,), ("Køge", "Oslo"), "west"),
    TakeDatePart((DAY,), DatePart.MONTH),
    SetWeight((INCOME,), 0.5),
    LeaveOut((TOWN,)),
    FilterRows(True, INCOME, Relation.ABOVE, ("2500",)),
    DropDuplicates(),
    SampleRows(80, 2),
    ReplaceMissing((INCOME, TOWN)),
    Discretize((RATE,), CutRule(CutMethod.EQUAL_FREQUENCY, 3)),
]


def pick(rng, choices):
    return choices[rng.integers(len(choices))]


@dataclass(frozen=True)
class Spelling:
    encoding: str = "utf-8"
    separator: str = ","
    decimal: str = "."
    dates: str = "%Y-%m-%d"
    grouped: bool = False
    title: bool = False

    @classmethod
    def random(cls, rng):
        choices = ["utf-8", "cp1252", "utf-16"], ",;\t", ",,.", ["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y"]
        return cls(*(pick(rng, each) for each in choices), grouped=True, title=rng.random() < 0.5)

    def cell(self, value):
        if isinstance(value, date):
            return value.strftime(self.dates)
        if isinstance(value, int | float):
            text = f"{value:,}" if self.grouped else str(value)
            return text.translate(str.maketrans(".,", ",.")) if self.decimal == "," else text
        return value

    def write(self, path, rows):
        with path.open("w", encoding=self.encoding, newline="") as file:
            file.write("Members of the club\n\n" * self.title)
            lines = [
                [*NAMES, "class"][: len(rows[0])],
                *([self.cell(value) for value in row] for row in rows),
            ]
            csv.writer(file, delimiter=self.separator).writerows(lines)
        return path

    def some_options(self, rng):
        """As ReadOptions and as words. Those that are left out must be worked out."""
        day_first = self.dates.startswith("%d")
        every = [
            ("encoding", self.encoding, f"--encoding={self.encoding}"),
            ("separator", self.separator, f"--separator={self.separator}"),
            ("decimal", self.decimal, f"--decimal={self.decimal}"),
            ("header_row", 1 + 2 * self.title, f"--header-row={1 + 2 * self.title}"),
            ("day_first", day_first, f"--dates={'day' if day_first else 'month'}-first"),
        ]
        # A legacy encoding can only be guessed.
        given = [each for each in every if rng.random() < 0.4 or each[1] == "cp1252"]
        return ReadOptions(**{name: value for name, value, _ in given}), [word for *_, word in given]


def training_rows(rng):
    return [
        [
            int(rng.normal(4500 + 900 * side, 900)) if rng.random() < 0.95 else None,
            round(float(rng.normal(3 + side, 0.7)), 3),
            int(rng.integers(4 + side)),
            TOWNS[rng.integers(side, 3 + side)],
            date(2024, int(rng.integers(1, 5)) + 2 * side, int(rng.integers(1, 29))),
            "ab"[side],
        ]
        for side in [0, 1] * 45
    ]


def doubtful_rows(rng):
    """Nothing in them shows the decimal mark or the order of dates."""
    return [
        [
            int(rng.integers(3000, 7000)),
            (10 * int(rng.integers(200, 500)) + 5) / 1000,
            visits,
            TOWNS[visits],
            date(2025, int(rng.integers(1, 7)), int(rng.integers(7, 13))),
        ]
        for visits in range(4)
    ]


def model_words(chosen):
    names = {name: name.replace("_", "-") for name in chosen}
    return [
        f"--{'' if value else 'no-'}{names[name]}" if isinstance(value, bool) else f"--{names[name]}={value}"
        for name, value in chosen.items()
    ]


def chances_in(path):
    """It may have the semicolons and decimal commas of the file that was predicted."""
    lines = path.read_text("utf-8-sig").splitlines()
    rows = csv.DictReader(lines, delimiter=";" if ";" in lines[0] else ",")
    return np.array(
        [[float(row[f"probability of {label}"].replace(",", ".")) for label in "ab"] for row in rows]
    )


def call(*words):
    assert main(list(map(str, words))) == 0


def tried_cases(tables, rng):
    """Rows that a reader can set up in Try a case, and the chances that its tables give for them."""
    rows, scores = [[None] * len(NAMES) for _ in range(6)], np.tile(tables["outset"], (6, 1))
    chosen = []
    for control in tables["controls"]:
        column = RATE if control["name"] == "pace" else NAMES.index(control["name"])
        # The first stop is always tried, since a step may have made it missing.
        chosen.append([0, *rng.integers(len(control["stops"]), size=5)])
        for case, stop in enumerate(chosen[-1]):
            value = control["stops"][stop]
            if control["slider"]:
                value = float(value.replace(",", "").replace("−", "-"))
            rows[case][column] = date(2025, MONTHS.index(value) + 1, 9) if column == DAY else value
            scores[case] += control["evidence"][stop]
    for pair in tables["pairs"]:
        places = [np.take(own, chosen[at]) for own, at in zip(pair["places"], pair["controls"], strict=True)]
        for at, grid in enumerate(np.moveaxis(pair["evidence"], -1, 0)):
            scores[:, at] += map_coordinates(grid, places, order=1, mode="nearest")
    return rows, softmax(scores, axis=1)


@pytest.mark.parametrize("seed", range(6))
def test_every_way_of_asking_gives_the_same_chances(workspace, monkeypatch, tmp_path, capfd, seed):
    rng = np.random.default_rng(seed)
    spelling, old_rows, new_rows = Spelling.random(rng), training_rows(rng), doubtful_rows(rng)
    reading, reading_words = spelling.some_options(rng)
    chosen = {name: pick(rng, values) for name, values in MODEL_CHOICES.items()}
    chosen = {"model": ModelKind.AUTO} if seed % 2 else chosen
    steps = [step for step in STEP_CHOICES if rng.random() < 0.5]
    old, new = spelling.write(tmp_path / "old.csv", old_rows), spelling.write(tmp_path / "new.csv", new_rows)
    out, project = tmp_path / "out.csv", tmp_path / "work.nbgui"

    def open_in_window(data, options, steps):
        open_file(workspace, data, options)
        settle(workspace)
        workspace.set_options(ModelOptions(**chosen))
        for step in steps:
            workspace.add_step(step)
        settle(workspace)

    def in_window(path):
        out.unlink(missing_ok=True)
        monkeypatch.setattr("nbgui.gui.widgets.dialogs.ask_open_path", lambda *_: path)
        predict_file(None, workspace, workspace.setup())
        settle(workspace)
        save_answers(workspace.current_run, out)
        return chances_in(out)

    def by_command(*words):
        call("predict", *words, "-o", out)
        return chances_in(out)

    # The same values in a spelling that leaves no doubt give the right answers.
    plain_old = Spelling().write(tmp_path / "plain old.csv", old_rows)
    plain_new = Spelling().write(tmp_path / "plain new.csv", new_rows)
    open_in_window(plain_old, ReadOptions(), [])
    np.testing.assert_allclose(
        by_command(old, new, *reading_words, *model_words(chosen)), in_window(plain_new)
    )
    open_in_window(plain_old, ReadOptions(), steps)
    right = in_window(plain_new)

    open_in_window(old, reading, steps)
    np.testing.assert_allclose(in_window(new), right)
    save_project(Project(workspace.setup()(silent)), project)
    np.testing.assert_allclose(by_command(project, new), right)
    capfd.readouterr()
    call("evaluate", project, "--test", new, "--json", "--predictions")
    np.testing.assert_allclose(json.loads(capfd.readouterr().out)["probabilities"], right)
    open_file(workspace, project)
    settle(workspace)
    np.testing.assert_allclose(in_window(new), right)

    call("report", project, "-o", tmp_path / "report.html")
    cases, shown = tried_cases(Page((tmp_path / "report.html").read_text("utf-8")).tables, rng)
    np.testing.assert_allclose(shown, by_command(project, spelling.write(new, cases)), atol=1e-6)
