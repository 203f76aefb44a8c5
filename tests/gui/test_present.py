import re
from dataclasses import replace
from threading import Event

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication, QLabel, QPushButton
from shiboken6 import isValid

from nbgui.core.actions.testing import run_test
from nbgui.core.bayes.decision import Rule
from nbgui.core.io.source import ReadOptions, Source
from nbgui.gui.look import theme
from nbgui.gui.plots.density import DensityPlot
from nbgui.gui.present import show
from nbgui.gui.present.hundred import HundredDots
from nbgui.gui.tabs import Tab
from nbgui.gui.widgets.class_sizes import ClassSizes
from nbgui.gui.widgets.confusion import ConfusionMatrix
from tests.driving import click, find_button, open_dataset, open_sample, press, settle, shown, texts_on_screen
from tests.tables import table, training_of


@pytest.fixture
def start(window):
    """Call it to press F11, on a sample or a table if one is given."""

    def enter(data=None):
        if data is not None:
            (open_sample if isinstance(data, str) else open_dataset)(window.workspace, data)
        press(window, "F11")
        settle(window.workspace)
        return window.findChild(show.Presentation)

    yield enter
    for left_open in window.findChildren(show.Presentation):
        left_open.close()


def go(slides, *keys):
    workspace = slides.parent().workspace
    for key in keys:
        press(slides, key)
        settle(workspace)


def headlines(slides):
    """Of every slide, each of which is also painted."""
    found = []
    while len(found) == slides.place:
        slides.grab()
        assert not re.search(r"\bnan\b", " ".join(texts_on_screen(slides)), re.IGNORECASE)
        found.append(slides.slide.accessibleName() or slides.notice.text)
        go(slides, "Right")
    return found


@pytest.mark.usefixtures("classic")
def test_the_arrow_key_steps_through_the_story(start):
    slides = start("diabetes")
    assert slides.isFullScreen()
    assert [line.weight for line in shown(slides, ClassSizes)[0].lines()] == [500, 268]
    said = headlines(slides)
    assert said[:4] == [
        "Is it “tested_negative” or “tested_positive”?",
        "The best clue is “plas”",
        "The second-best clue is “mass”",
        "The third-best clue is “age”",
    ]
    assert "76 of every 100" in said[4]
    assert "104 of 268" in said[5]
    assert slides.footer.position.text() == "7 of 7"
    go(slides, "Left")
    assert shown(slides, ConfusionMatrix)[0].counts.tolist() == [[422, 78], [104, 164]]
    go(slides, "Left")
    assert [dots.filled for dots in shown(slides, HundredDots)] == [76, 65]


@pytest.mark.usefixtures("classic")
def test_a_flat_band_is_no_best_clue_and_the_speaker_switches_the_model(window, start):
    slides = start("two-humps")
    click(find_button(slides, "Verdict"))
    assert "Bell curves fit this data badly" in " ".join(texts_on_screen(slides))
    click(find_button(slides, "Clues"))
    assert slides.footer.model.text() == "Classic: Normal"
    assert slides.slide.accessibleName() == "This model misses what “start-hour” tells"
    assert "the values form separate humps" in " ".join(texts_on_screen(slides))
    click(find_button(slides, "Try Kernel"))
    settle(window.workspace)
    assert slides.slide.accessibleName() == "The best clue is “start-hour”"
    assert (slides.footer.model.text(), slides.run.result.options.numeric) == ("Classic: Kernel", "kernel")
    go(slides, "M")
    assert shown(slides, DensityPlot)[0].scene.estimate.estimator == "Discretize"
    assert (window.workspace.options.numeric, window.workspace.runs) == ("normal", ())


@pytest.mark.usefixtures("classic")
def test_more_slides_are_included_on_request_and_follow_the_case_and_the_rule(window, start):
    open_sample(window.workspace, "weather.numeric")
    window.workspace.rules.set(Rule(((1, 0, 5.0),)))
    slides = start()

    def pick(menu, title):
        next(action for action in menu.actions() if action.text().startswith(title)).trigger()
        settle(window.workspace)

    pick(slides.footer.extras, "Learning")
    go(slides, "Return")
    assert slides.slide.player.playing
    pick(slides.footer.extras, "Pairs")
    slides.slide.view.scatter.row_opened.emit(0)
    settle(window.workspace)
    assert slides.slide.view.case == {0: 0, 1: 85, 2: 85, 3: 1}
    for line in slides.slide.view.case_panel.rows:
        line.changed.emit(line.index, [0.0, 66.0, 90.0, 0.0][line.index])
    pick(slides.footer.extras, "The arithmetic")
    pick(slides.footer.models, "Textbook")
    texts = texts_on_screen(slides)
    assert "The answer by the rule is “no”, at 79.2%." in map(str.strip, texts)
    assert "normal(66) = 0.03396 ≈ 0.0340 (mean 73, deviation 6.164 ≈ 6.2 (n − 1))" in texts
    click(find_button(slides, "Verdict"))
    assert "from a chance of" in " ".join(texts_on_screen(slides))
    assert [dots.accessibleName() for dots in shown(slides, HundredDots)] == [
        "Of the “no” rows",
        "Of its alarms",
    ]
    go(slides, "Esc")
    assert len(start().footer.chapters) == 8
    go(window.findChild(show.Presentation), "Esc")
    assert len(start("weather.nominal").footer.chapters) == 5


def test_every_way_of_turning_a_slide(start):
    slides = start("iris")
    turns = {"PgUp": 0, "Space": 1, "PgDown": 2, "Down": 3, "Up": 2, "Backspace": 1, "End": 6, "Home": 0}
    for key, place in turns.items():
        go(slides, key)
        assert slides.place == place, key
    assert not slides.footer.back.isEnabled()
    click(slides.footer.next)
    assert slides.place == 1
    click(find_button(slides, "Mistakes"))
    click(slides.footer.back)
    assert find_button(slides.footer, "Verdict").isChecked()


def test_the_what_if_is_live_and_leaves_the_slide_keys_working(start):
    slides = start("diabetes")
    go(slides, "End")
    view = slides.slide.view
    before, line = view.explained.explanation.probabilities[1], view.case_panel.rows[0]
    line.slider.setFocus()
    go(slides, "Up", "Up")
    assert view.explained.explanation.probabilities[1] > before
    value = line.slider.value()
    for key in ("Left", "PgUp"):
        line.slider.setFocus()
        go(slides, key)
        assert (slides.place, line.slider.value()) == (5, value)
        go(slides, "Space")
    line.field.setFocus()
    go(slides, "Ctrl+A", "2", "0", "0", "Return")
    assert view.explained.explanation.predicted == 1
    go(slides, "Left")
    assert slides.place == 5


@pytest.mark.parametrize("way", ["Esc", "F11", "button", "close"])
def test_leaving_restores_the_window_and_the_work(window, start, way):
    workspace = window.workspace
    open_sample(workspace, "iris")
    window.open_tab(Tab.VISUALIZE)
    settle(workspace)
    size, font, focus = window.size(), theme.font(), dict(vars(workspace.focus))
    slides = start()
    go(slides, "End")
    slides.slide.view.answer.waterfall.attribute_clicked.emit(1)
    slides.slide.view.case_panel.rows[0].slider.setValue(0)  # Its job is still running on leaving.
    if way in ("Esc", "F11"):
        press(slides, way)
    else:
        (slides.footer.leave.click if way == "button" else slides.close)()
    assert workspace.jobs.idle
    settle(workspace)
    assert not isValid(slides)
    assert (theme.scaled(1), theme.font(), window.size()) == (1, font, size)
    assert window.layout().isEnabled()
    assert (
        workspace.runs,
        len(workspace.history.done + workspace.history.undone),
        vars(workspace.focus),
    ) == ((), 0, focus)
    open_sample(workspace, "vote")
    theme.apply(theme.Mode.DARK)


def test_the_slides_follow_a_change_of_theme(window, start):
    open_sample(window.workspace, "iris")
    slides = start()
    light = theme.colour("surface").name()
    assert light in slides.styleSheet()
    theme.apply(theme.Mode.DARK)
    assert theme.colour("surface").name() in slides.styleSheet()


def test_a_large_screen_gets_large_type_without_widening_the_window(window, start, monkeypatch):
    monkeypatch.setattr("nbgui.gui.present.large._STAGE", window.screen().size() / 3)
    open_sample(window.workspace, "iris")
    size, points = window.size(), theme.font().pointSizeF()
    slides = start()
    assert slides.footer.position.font().pointSizeF() == pytest.approx(3 * points, rel=0.01)
    go(slides, "Esc")
    assert window.size() == size
    start()
    window.close()
    assert theme.scaled(1) == 1


@pytest.mark.usefixtures("classic")
def test_the_current_result_is_shown_with_its_own_model(window, start):
    workspace = window.workspace
    open_sample(workspace, "glass")
    workspace.set_options(replace(workspace.options, numeric="discretize"))
    workspace.run()
    settle(workspace)
    workspace.set_options(replace(workspace.options, numeric="normal"))
    slides = start()
    assert slides.run is workspace.current_run
    go(slides, "Right")
    assert shown(slides, DensityPlot)[0].scene.estimate.estimator == "Discretize"
    go(slides, "End")
    assert slides.slide.view.explained.explanation.model.options.numeric == "discretize"


def test_a_comparison_or_a_result_of_other_data_is_passed_over(window, start):
    workspace = window.workspace
    open_sample(workspace, "weather.nominal")
    workspace.compare()
    settle(workspace)
    slides = start()
    assert slides.slide.headline.text() == "“play”: is it “yes” or “no”?"
    assert slides.run.outcome.metrics.correct == 8
    go(slides, "Esc")
    workspace.run()
    settle(workspace)
    assert start("iris").run.outcome.metrics.correct == 144
    assert len(workspace.runs) == 2


@pytest.mark.usefixtures("classic")
def test_a_test_file_without_classes_gives_no_score(window, start):
    open_dataset(window.workspace, table(["a", "b"] * 10, x=list(range(20))))
    window.workspace.set_test_file(Source(table([None] * 2, x=[1, 2]), 1, None, "", (), ReadOptions()))
    slides = start()
    assert headlines(slides)[2:4] == [
        "No row can be scored, so 2 rows were only predicted.",
        "There are no mistakes to count",
    ]
    assert not slides.findChildren(HundredDots)


def test_the_verdict_appears_when_a_slow_test_is_done(window, start, monkeypatch, qtbot):
    gate = Event()
    monkeypatch.setattr(show, "run_test", lambda *given: gate.wait(10) and run_test(*given))
    open_sample(window.workspace, "iris")
    slides = show.present(window.workspace, window)
    qtbot.waitUntil(lambda: any(button.text() == "Verdict" for button in shown(slides, QPushButton)))
    click(find_button(slides, "Verdict"))
    assert slides.notice.isVisible()
    gate.set()
    settle(window.workspace)
    assert "96 of every 100" in slides.slide.headline.text()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (table(["a"] * 3, x=[1, 2, 3]), "nothing to tell apart"),
        (table([], x=[]), "no rows"),
    ],
)
def test_unusable_data_gets_its_explanation(start, data, cause):
    slides = start(data)
    go(slides, "Right", "End")
    assert cause in slides.notice.text
    click(find_button(slides, "Back to the window"))
    assert QApplication.activeModalWidget() is None


@pytest.mark.parametrize(
    "data",
    [
        table(["a", "b"] * 10),
        table(["a", "b"] * 10, same=[1] * 20, none=[None] * 20),
        table(["a", "b"], x=[1e300, -1e300]),
        table([f"c{row % 200}" for row in range(400)], x=list(range(400))),
        table(["<=50K" * 60, "<b>R&D"] * 10, **{"長い" * 200: ["</script>" * 50, "שלום"] * 10}),
    ],
    ids=["only the class", "constant", "two huge rows", "many classes", "long names"],
)
def test_awkward_data_fills_every_slide_within_the_screen(start, data):
    slides = start(data)
    said = headlines(slides)
    assert len(said) >= 3
    assert all(said)
    assert slides.size() == slides.screen().size()
    for words in shown(slides, QLabel):
        assert slides.rect().contains(words.mapTo(slides, QPoint()))


def test_classes_without_room_are_counted_together(qapp):
    sizes = ClassSizes(training_of(table([f"c{row % 100}" for row in range(300)] + ["c42"])))
    sizes.resize(800, 300)
    first, *_, rest = lines = sizes.lines()
    assert (first.name, first.weight) == ("c42", 4)
    assert rest.name == f"{101 - len(lines)} more classes"
    assert sum(line.weight for line in lines) == 301


@pytest.mark.parametrize(("share", "filled"), [(0, 0), (0.001, 1), (0.763, 76), (0.9999, 99), (1, 100)])
def test_nearly_all_dots_never_look_like_all(qapp, share, filled):
    assert HundredDots("The model", share, "accent").filled == filled


def test_the_audience_sees_no_names_and_a_bar_for_every_fact(start):
    columns = {f"x{step}": [float(row % step) for row in range(60)] for step in range(3, 9)}
    columns["comments"] = [f"Spoke to Secret{row}" if row < 20 else None for row in range(60)]
    columns["town"] = ["Secretville", *["North"] * 29, *["South"] * 30]
    slides = start(table(["0"] * 30 + ["1"] * 30, **columns))
    assert headlines(slides)[:2] == ["Is it “class = 0” or “class = 1”?", "The best clue is “town”"]
    view = slides.slide.view
    assert "Going by 5 of the 8 attributes alone." in texts_on_screen(slides)
    offered = [line.choice.itemText(at) for line in view.case_panel.rows for at in range(line.choice.count())]
    assert "North" in offered and "Secret" not in " ".join(offered)
    pushes = view.explained.explanation.contrast().pushes
    assert {index for (index,), _ in pushes} == {line.index for line in view.case_panel.rows}


def test_the_what_if_neither_opens_on_a_row_nor_slides_up_to_one(window, start):
    open_dataset(window.workspace, table(["a", "b"] * 30, x=[93, *range(1, 30), 30.013, *range(31, 60)]))
    window.workspace.focus.set_case({0: 93.0})
    slides = start()
    go(slides, "End")
    view = slides.slide.view
    assert view.explained.explanation.case == {0: 30}
    view.case_panel.rows[0].slider.setValue(10_000)
    settle(window.workspace)
    assert view.explained.explanation.case == {0: 60}
