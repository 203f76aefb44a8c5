"""What a user does beyond looking at the pages, on whatever table is open.

Each errand yields (name, act), as `tour` does. Call each act, and let the jobs finish before taking the next.
An errand leaves out what the window does not offer for that table, and closes whatever it opens.
"""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog, QSlider

from nbgui.core.bayes.options import Prior
from nbgui.core.data.dataset import Kind
from nbgui.core.evaluation.evaluate import Result
from nbgui.core.steps.answers import has_marks
from nbgui.gui.dialogs.question import QuestionDialog
from nbgui.gui.look import theme, zoom
from nbgui.gui.present.show import Presentation
from nbgui.gui.tabs.classify.curves import CurvesPage
from nbgui.gui.tabs.classify.overview import Overview
from nbgui.gui.tabs.classify.result_view import ResultView
from nbgui.gui.tabs.classify.run_list import RunList
from nbgui.gui.tabs.preprocess.tab import PreprocessTab
from nbgui.gui.tabs.visualize.densities.controls import DensityControls
from nbgui.gui.widgets import dialogs
from nbgui.gui.widgets.picture import Picture
from tests.driving import click, click_tab, find_button, shown

# An entry in the menu of steps, and the attributes that it is for.
STEPS = {
    "New column…": lambda attribute: True,
    "Split into yes/no columns": lambda attribute: attribute.kind.has_labels and has_marks(attribute),
    "Merge labels…": lambda attribute: attribute.kind is Kind.NOMINAL,
    "Group rare labels…": lambda attribute: attribute.kind is Kind.NOMINAL,
    "Keep the most useful…": lambda attribute: True,
}


def answer_file_dialogs(patch, to_open, folder):
    """Files are saved in `folder`, in the first format on offer."""
    patch(dialogs, "ask_open_path", lambda *_: to_open)
    patch(dialogs, "ask_save_path", lambda *asked: folder / f"saved{next(iter(asked[-1]))}")


def question(window):
    """Straight after opening a table that does not declare its class."""
    for dialog in shown(window, QuestionDialog):
        yield "The question, another column", partial(QTest.keyClick, dialog.table, Qt.Key.Key_Down)
        yield "The question, the guess again", partial(QTest.keyClick, dialog.table, Qt.Key.Key_Up)
        yield from _confirm(window, "The question, answered", "Predict this")


def steps(window):
    workspace = window.workspace
    yield None, partial(click_tab, window, "Preprocess")
    (tab,) = shown(window, PreprocessTab)
    for text, suits in STEPS.items():
        suited = (index for index, each in enumerate(workspace.data.table.attributes) if suits(each))
        if (index := next(suited, None)) is None:
            continue
        yield None, partial(workspace.focus.select_attribute, index)
        tab.menu.aboutToShow.emit()
        for action in [each for each in tab.menu.actions() if each.text() == text and each.isEnabled()]:
            before = workspace.recipe
            yield text.rstrip("…"), action.trigger
            yield from _confirm(window, f"{text.rstrip('…')}, applied", "Apply")
            if workspace.recipe != before:
                yield None, workspace.history.undo


def class_names(window):
    if _offered(rename := window.data_page.strip.rename):
        before = window.workspace.recipe
        yield "Rename the classes", partial(click, rename)
        QTest.keyClicks(shown(window, QDialog)[-1].fields[0], "renamed")
        yield from _confirm(window, "Rename the classes, applied", "Apply")
        if window.workspace.recipe != before:
            yield None, window.workspace.history.undo


def densities(window):
    """Densities is the page that Visualize opens with."""
    yield None, partial(click_tab, window, "Visualize")
    for controls in shown(window, DensityControls):
        for form in filter(_offered, reversed(controls.form.buttons)):
            yield f"Densities: {form.text()}", partial(click, form)
        yield from _pictures(window, "Densities", shown(controls.parentWidget(), Picture)[:1])


def rule(window):
    if not (view := (yield from _result(window))):
        return
    before = window.workspace.rule
    yield "Costs", partial(click, view.costs)
    dialog = shown(window, QDialog)[-1]
    if _offered(dialog.add):
        yield None, partial(click, dialog.add)
    for field in [*dialog.costs.values()][:1]:
        field.selectAll()
        yield "Costs, a cost typed", partial(QTest.keyClicks, field, "5\t")
    yield from _confirm(window, "Costs, applied", "Apply")
    yield None, partial(view.pages.open, CurvesPage)
    for slider in filter(_offered, shown(view, QSlider)):
        yield "Curves, a threshold kept", partial(QTest.keyClick, slider, Qt.Key.Key_PageDown)
        yield "Curves, the cheapest threshold", partial(click, find_button(view, "Cheapest"))
    yield None, partial(view.pages.open, Overview)
    yield from _pictures(window, "The matrix", shown(view, Picture)[:1])
    yield None, partial(window.workspace.rules.set, before, window.workspace.current_run)


def prediction(window):
    if not (view := (yield from _result(window))):
        return
    workspace, page, tested = window.workspace, view.new_rows, window.workspace.current_run
    yield "Predict a file", partial(click, view.predict)
    assert page.isVisible(), window.messages.text
    yield "Predict a file, with reasons", page.reasons.click
    yield "Predict a file, saved", partial(click, find_button(page, "Save with answers…"))
    yield None, page.reasons.click
    yield None, partial(workspace.results.select, tested)


def comparison(window):
    """Of the current result and one with another prior."""
    if not (view := (yield from _result(window))):
        return
    workspace, tested, options = window.workspace, window.workspace.current_run, window.workspace.options
    yield None, partial(workspace.change_options, prior=Prior.UNIFORM)
    yield None, workspace.run
    (results,) = shown(window, RunList)
    for line in range(results.entries.count()):
        results.entries.item(line).setSelected(workspace.runs[line] in (tested, workspace.current_run))
    yield "Compare two results", partial(click, results.compare)
    if view.comparison.isVisible():
        for switch in (view.comparison.measures, view.comparison.switch):
            for segment in [*switch.buttons[1:], switch.buttons[0]]:
                yield f"The comparison: {segment.text()}", partial(click, segment)
    yield None, partial(workspace.set_options, options)
    yield None, partial(workspace.results.select, tested)


def slides(window):
    yield "Start presenting", window.present
    (show,) = shown(window, Presentation)
    for place in range(len(show.footer.extras.actions())):
        if (extra := show.footer.extras.actions()[place]).isEnabled():
            yield f"Present: {extra.text().split(' (')[0]}", extra.trigger
    for place, chapter in show.footer.chapters.items():
        yield f"Present: {chapter.text()}", partial(show.turn_to, place)
    yield "Present, another model", partial(QTest.keyClick, show, Qt.Key.Key_M)
    yield "Stop presenting", show.close


def report(window):
    yield "Make a report", window.make_report
    for dialog in shown(window, QDialog):
        QTest.keyClicks(dialog.title, "<b>R&D")
        yield "Make a report, saved with a title", partial(click, dialog.html)


def looks(window):
    yield "Zoom in", partial(zoom.set_zoom, 1.1)
    yield "Zoom out", partial(zoom.set_zoom, 1.0)
    yield "Change the theme", partial(theme.apply, theme.Mode.DARK)


ERRANDS = (steps, class_names, densities, rule, prediction, comparison, slides, report, looks)


def _offered(control):
    return control.isVisible() and control.isEnabled()


def _result(window):
    """Returns the view of the current result, if there is one."""
    yield None, partial(click_tab, window, "Classify")
    run = window.workspace.current_run
    return shown(window, ResultView)[0] if run and isinstance(run.outcome, Result) else None


def _confirm(window, name, text):
    """A dialog that refuses is cancelled."""
    for dialog in shown(window, QDialog):
        if _offered(confirm := find_button(dialog, text)):
            yield name, partial(click, confirm)
    for dialog in shown(window, QDialog):
        yield None, dialog.reject


def _pictures(window, place, pictures):
    for picture in pictures:
        yield f"{place}, Save picture", picture.ask_and_save
        yield from _confirm(window, f"{place}, the picture saved", "Save…")
        if picture.numbers():
            yield f"{place}, Export numbers", picture.export_numbers
