import errno
import json
import random
import subprocess
import sys
import zipfile
from dataclasses import fields, is_dataclass, replace
from pathlib import Path
from typing import get_args

import numpy as np
import pytest

from nbgui.core.actions.comparing import with_next_yardstick
from nbgui.core.bayes.trainer import Trainer
from nbgui.core.data.dataset import Attribute
from nbgui.core.errors import UserError
from nbgui.core.evaluation.measures import Measure
from nbgui.core.notice import Notice
from nbgui.core.project import load
from nbgui.core.project.load import load_project
from nbgui.core.project.migrate import from_format_1
from nbgui.core.project.save import save_project
from nbgui.core.reports.comparison import comparison_verdict
from nbgui.core.steps.catalogue import AnyLearnedStep, AnyTableStep
from tests.core.project.work import FIRST_RECIPE, RECIPE, make_project

CHECKOUT = Path(__file__).parents[3]
VERSION_1 = Path(__file__).with_name("version-1.nbgui")


@pytest.fixture(scope="module")
def project():
    return make_project()


@pytest.fixture
def saved(project, tmp_path):
    save_project(project, tmp_path / "work.nbgui")
    return tmp_path / "work.nbgui"


def assert_same(left, right):
    if isinstance(left, Path):
        assert left.name == right.name
    elif isinstance(left, np.ndarray):
        np.testing.assert_array_equal(left, right)
    elif isinstance(left, Trainer):
        assert_same(left.training, right.training)
    elif is_dataclass(left):
        for field in fields(left):
            if not field.name.startswith("_"):
                assert_same(getattr(left, field.name), getattr(right, field.name))
    elif isinstance(left, tuple | dict):
        assert len(left) == len(right)
        for key in left if isinstance(left, dict) else range(len(left)):
            assert_same(left[key], right[key])
    else:
        assert left == right or (left != left and right != right)


def rewritten(path, change, compression=zipfile.ZIP_STORED):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(members["project.json"])
    change(manifest)
    copy = path.with_name("changed.nbgui")
    with zipfile.ZipFile(copy, "w", compression) as archive:
        for name, content in (members | {"project.json": json.dumps(manifest)}).items():
            archive.writestr(name, content)
    return copy


def test_the_example_has_every_step_and_all_apply(project):
    assert set(map(type, RECIPE.steps)) == {*get_args(AnyTableStep), *get_args(AnyLearnedStep)}
    assert not any(outcome.skipped_because for outcome in project.setup.prepared.outcomes)


def test_opening_restores_the_work_exactly(project, saved):
    opened = load_project(saved)
    assert_same(project, opened)
    assert opened.current_run is opened.runs[1]
    assert [run.name for run in opened.runs if run.setup.source is not opened.setup.source] == ["Mine"]


def test_the_folders_of_its_files_are_not_stored(saved):
    assert b"private" not in saved.read_bytes()


def test_a_file_of_version_1_opens_whole():
    opened = load_project(VERSION_1)
    assert opened.setup.prepared.recipe == FIRST_RECIPE
    assert not any(attribute.as_words for attribute in opened.setup.prepared.table.attributes)
    assert opened.setup.prepared.training.table.row_count == 70
    assert opened.setup.test_file.path.name == "table-2.csv"
    assert opened.setup.options.bandwidth == 1.5
    assert opened.runs[3].name == "Mine"
    first = opened.runs[0].outcome
    assert first.metrics.accuracy == pytest.approx(0.39861751)
    made = first.predictions
    # It has rows of weight 0, which version 0.1.0 heeded as Weka does.
    first = replace(first, options=replace(first.options, weka_rounding=True))
    again = first.model_of_fold(0).predict(first.tested.take(made.rows[made.folds == 0]))
    np.testing.assert_allclose(again, made.probabilities[:, made.folds == 0], rtol=1e-5)


def test_a_change_of_type_from_version_1_still_finds_no_number_in_a_bound():
    # It turns labels such as 5+ into numbers, and then drops the rows that have none.
    [run] = load_project(VERSION_1.with_name("version-1-retyped.nbgui")).runs
    assert run.setup.prepared.table.row_count == 15
    assert run.outcome.metrics.confusion.tolist() == [[12, 0], [1, 2]]


def test_a_file_of_version_2_opens_whole():
    opened = load_project(VERSION_1.with_name("version-2.nbgui"))
    assert opened.setup.prepared.recipe == RECIPE
    assert opened.setup.prepared.training.table.row_count == 70
    assert (opened.foreword.conclusion, opened.measure) == ("A conclusion.", Measure.LOG_LOSS)
    _, _, compared, _, ruled, answered = opened.runs
    assert compared.outcome.entries[0].name == "Auto"
    assert ruled.setup.options.is_auto and ruled.setup.options.weights == ((1, 0.5),)
    assert ruled.setup.rule.costs == ((0, 1, 5),) and ruled.setup.rule.threshold.tuned
    assert ruled.outcome.metrics.confusion[1] == pytest.approx([18.35, 1.75, 5.1])
    assert answered.setup.options.is_textbook
    assert answered.outcome.predictions.probabilities.shape == (3, 80)


def test_a_newer_version_says_so(saved):
    with pytest.raises(UserError, match="saved by a newer nbgui, in format 99"):
        load_project(rewritten(saved, lambda manifest: manifest.update(version=99, tables="anything")))


def test_the_limits_apply(saved, monkeypatch):
    with pytest.raises(UserError, match="limit is 250,000,000 cells"):
        load_project(rewritten(saved, lambda manifest: manifest["tables"][0].update(rows=10**9)))
    monkeypatch.setattr(load, "MAX_BYTES", 1000)
    with pytest.raises(UserError, match="unpacks to more than"):
        load_project(rewritten(saved, lambda manifest: None, zipfile.ZIP_DEFLATED))
    assert load_project(saved).runs


def test_damaged_bytes_give_the_work_or_our_error(project, saved):
    whole, rng, refused = saved.read_bytes(), random.Random(1), 0
    for trial in range(150):
        at = rng.randrange(len(whole)) if trial % 2 else len(whole) - 1 - rng.randrange(2500)
        damaged = whole[:at] if trial % 10 == 0 else whole[:at] + rng.randbytes(1) + whole[at + 1 :]
        saved.write_bytes(damaged)
        try:
            assert_same(project.setup.source, load_project(saved).setup.source)
        except UserError:
            refused += 1
    assert refused > 60


def test_a_changed_manifest_gives_a_project_or_our_error(saved):
    rng, refused = random.Random(2), 0
    strays = [
        None,
        -1,
        0,
        1,
        3,
        99,
        10**30,
        1e308,
        float("nan"),
        "",
        "text",
        "data/0.f64",
        "data/3.i32",
        [],
        {},
    ]

    def mutate(node):
        key = rng.choice(list(node) if isinstance(node, dict) else range(len(node)))
        if isinstance(node[key], dict | list) and node[key] and rng.random() < 0.93:
            mutate(node[key])
        else:
            node[key] = rng.choice(strays)

    for _ in range(300):
        try:
            assert isinstance(
                load_project(rewritten(saved, mutate)).setup.prepared.training.class_attribute, Attribute
            )
        except UserError:
            refused += 1
    assert refused > 150


def test_a_full_disk_leaves_the_old_file(project, saved):
    before = saved.read_bytes()

    def fill_disk(share):
        if share > 0.5:
            raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(UserError, match="No space left"):
        save_project(project, saved, fill_disk)
    assert saved.read_bytes() == before
    assert list(saved.parent.iterdir()) == [saved]


def test_a_kill_in_mid_save_leaves_the_old_file(saved):
    before = saved.read_bytes()
    script = (
        "import sys, time; from pathlib import Path; from nbgui.core.project import load, save\n"
        "def wait(share):\n"
        "    if share > 0.5: print('half', flush=True); time.sleep(60)\n"
        "save.save_project(load.load_project(Path(sys.argv[1])), Path(sys.argv[1]), wait)"
    )
    with subprocess.Popen(
        [sys.executable, "-c", script, saved], stdout=subprocess.PIPE, cwd=CHECKOUT
    ) as child:
        assert child.stdout.readline().strip() == b"half"
        child.kill()
    assert saved.read_bytes() == before


def test_the_notices_of_format_1_learn_what_they_quote_and_advise():
    sentences = [
        "Read “age” with no header. If it has names, set the header (--header-row).",
        "Skipped “Total 12”.",
    ]
    source = {"table": 0, "notices": sentences, "options": {"decimal": ".", "day_first": None}}
    contents = {
        "tables": [{"columns": [{"name": "age"}]}],
        "sources": [source],
        "runs": [],
        "setup": {"table_steps": []},
    }
    from_format_1(contents)
    assert [Notice(**notice) for notice in contents["sources"][0]["notices"]] == [
        Notice("Read “age” with no header.", "If it has names, set the header.", "--header-row"),
        Notice("Skipped “Total 12”.", quotes_cell=True),
    ]


def test_a_comparison_of_version_1_keeps_its_accuracies_and_saves_again(tmp_path):
    opened = load_project(VERSION_1)
    with zipfile.ZipFile(VERSION_1) as archive:
        stored = json.loads(archive.read("project.json"))["runs"][2]["outcome"]
        right, tested = (
            np.frombuffer(archive.read(stored[key])).reshape(4, -1) for key in ("right", "tested")
        )
    said = comparison_verdict(opened.runs[2], Measure.LOG_LOSS)
    assert [line.entry.name for line in said.lines] == stored["names"]
    assert [line.figure for line in said.lines] == pytest.approx(right.sum(axis=1) / tested.sum(axis=1))
    assert "so it shows accuracy" in said.cautions[0]
    fuller = replace(opened.runs[2], outcome=with_next_yardstick(opened.runs[2]))
    project = replace(opened, runs=(fuller,), current_run=None, measure=Measure.COST)
    save_project(project, tmp_path / "again.nbgui")
    assert_same(project, load_project(tmp_path / "again.nbgui"))


@pytest.mark.parametrize(
    "change",
    [
        lambda stored: stored["setup"]["options"].update(overrides=[[99, "kernel"]]),
        lambda stored: stored["setup"]["options"].update(weights=[[-1, 2]]),
        lambda stored: stored["runs"][1]["setup"]["plan"].update(method="split"),
    ],
)
def test_settings_that_do_not_fit_the_data_are_refused(saved, change):
    with pytest.raises(UserError, match="damaged"):
        load_project(rewritten(saved, change))
