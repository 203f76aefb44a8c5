from nbgui.core.bayes.options import ModelOptions
from nbgui.core.evaluation.plan import Plan
from nbgui.core.evaluation.runs import Setup
from nbgui.core.io.read import read_pasted
from nbgui.core.project import Project
from nbgui.core.project.load import load_project
from nbgui.core.project.save import save_project
from nbgui.core.steps.new_columns import NewColumn, Operation
from nbgui.core.steps.prepare import prepare
from nbgui.core.steps.recipe import Recipe
from nbgui.core.steps.replay import replay
from nbgui.core.steps.rows import FilterRows, Relation

FLIGHTS = """off,on,class
2024-03-01 09:00+01:00,2024-03-01 10:00+01:00,
2024-03-01 22:30-05:00,2024-03-02 11:30+01:00,a
2024-03-02 00:10+0530,2024-03-01 20:40Z,b
"""
STEPS = (
    FilterRows(False, 2, Relation.MISSING),
    NewColumn((0,), "hour", Operation.HOUR),
    NewColumn((0,), "day", Operation.WEEKDAY),
    NewColumn((0, 1), "took", Operation.TIME_BETWEEN),
)


def test_the_hour_is_as_written_and_the_time_between_is_real(tmp_path):
    source = read_pasted(FLIGHTS)
    prepared = prepare(source.dataset, Recipe.of(2, STEPS))
    save_project(Project(Setup(source, prepared, ModelOptions(), Plan())), tmp_path / "work.nbgui")
    for each in (prepared, load_project(tmp_path / "work.nbgui").setup.prepared):
        off, _, _, hour, day, took = each.table.attributes
        assert (hour.values.tolist(), took.values.tolist()) == ([22, 0], [7, 2])
        assert [day.cell_text(row) for row in (0, 1)] == ["Fri", "Sat"]
        assert off.local_text(0) == "2024-03-01T22:30:00-05:00"

    further = read_pasted(FLIGHTS.replace("-05:00", "-08:00"))
    assert replay(prepared, further).table.attributes[3].values.tolist() == [9, 22, 0]
