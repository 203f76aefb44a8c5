import json

from nbgui.cli import main
from nbgui.core.bayes.options import ModelOptions
from nbgui.core.io.read import read_pasted
from nbgui.core.steps.learned import GroupRare
from nbgui.core.steps.prepare import prepare
from nbgui.core.steps.recipe import Recipe
from nbgui.core.steps.replay import replay

TRIPS = "tipped,zone,fare\n" + "".join(
    f"{'no' if row % 2 else 'yes'},{'centre' if row % 2 else f'z{row // 6}'},{row % 5}.5\n"
    for row in range(30)
)


def test_it_says_which_class_it_guessed_and_keeps_the_most_useful(tmp_path, capsys):
    (path := tmp_path / "trips.csv").write_text(TRIPS)
    main(["evaluate", str(path), "--numeric", "normal", "--keep", "1"])
    printed = capsys.readouterr()
    assert "The class was guessed to be “tipped”" in printed.err
    model = printed.out.split("Classifier model")[1]
    assert "centre" in model
    assert "fare" not in model
    main(["evaluate", str(path), "--class", "tipped", "--numeric", "normal", "--json"])
    printed = capsys.readouterr()
    assert json.loads(printed.out)
    assert "guessed" not in printed.err


def test_a_label_that_only_a_new_file_has_joins_the_rare_ones():
    prepared = prepare(read_pasted(TRIPS).dataset, Recipe(0).adding(GroupRare((1,), 5)))
    new = replay(prepared, read_pasted("zone,fare\nz0,1.5\nmoon,1.5\n,1.5\n"), classes=False)
    rare, unseen, missing = prepared.trainer.model(ModelOptions()).predict(new.table)[0]
    assert rare == unseen != missing
    assert "(“moon”) joins the rare labels in 1 row" in new.notices[0].fact
