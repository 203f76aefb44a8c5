"""The Pairs view."""

from collections.abc import Callable
from functools import partial
from itertools import chain

from PySide6.QtWidgets import QWidget

from nbgui.core.bayes.model import Model
from nbgui.core.bayes.term import Columns
from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.bayes.usefulness import by_usefulness
from nbgui.core.errors import UserError
from nbgui.core.formatting import counted, quoted
from nbgui.core.glossary import meaning
from nbgui.core.insight.dependence import Dependence, dependence, text_left_out
from nbgui.core.insight.remarks import term_name
from nbgui.core.reports.explanation import dependence_sentence
from nbgui.core.steps.columns import LeaveOut
from nbgui.core.work import Progress, stage
from nbgui.gui.dialogs.class_fix import explain_obstacle
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.tabs.visualize.pairs.plane_view import PlaneView
from nbgui.gui.widgets.controls import button, combo, named
from nbgui.gui.widgets.dependence_matrix import DependenceMatrix
from nbgui.gui.widgets.job_view import JobView
from nbgui.gui.widgets.layout import STRETCH, Card, Splitter, column, holder, row
from nbgui.gui.widgets.text import label, literal, one_line, text_width, tooltip


class _NoPair(UserError):
    """There is a model, but it has fewer than two attributes."""


class PairsView(JobView[tuple[Dependence, Model]]):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace.jobs, QWidget(), "Comparing the attributes")
        self.workspace = workspace
        self._order: tuple[int, ...] = ()
        self._chosen: tuple[int, int] | None = None  # By the user.
        self.sentence = label(wrap=True, tip=meaning("counted-twice"))
        self.note = label(role="small", wrap=True)
        self.matrix, self.plane = DependenceMatrix(), PlaneView(workspace)
        self.across, self.up = combo("Attribute across", letters=16), combo("Attribute up", letters=16)
        self._joined: list[Columns] = []
        self.joined = combo("Joined pair", letters=20, tip=meaning("joined-pair"))
        self.joined.setPlaceholderText("Choose one to see it")
        self._joined_line = holder(
            row(label("Auto joined", "muted", tip=meaning("joined-pair")), (self.joined, 1))
        )
        self.leave_out = [button("Leave out", partial(self._leave_out, side)) for side in (0, 1)]
        parts = self.sentence, (self.matrix, 1), row(*self.leave_out, STRETCH), self.note, self._joined_line
        left = Card("Is any evidence counted twice?", *parts)
        left.title.setToolTip(tooltip(meaning("dependence")))
        choosers = self.across, label("and", "muted"), self.up
        right = Card("What a pair decides", (self.plane, 1), header=choosers)
        right.title.setMinimumWidth(text_width(right.title.text(), "heading") + 2)  # The choosers give way.
        right.title.setToolTip(tooltip(meaning("decision-region")))
        self.content.setLayout(column(Splitter("pairs", left, right, shares=(2, 3))))
        self.matrix.pair_chosen.connect(self._choose)
        self.across.activated.connect(self._choose_listed)
        self.joined.activated.connect(lambda place: self._choose(*self._joined[place]))
        self.up.activated.connect(self._choose_listed)
        workspace.opened.connect(self._forget_pair)
        workspace.data_changed.connect(self.invalidate)
        workspace.options_changed.connect(self.follow)

    def work(self) -> Callable[[Progress], tuple[Dependence, Model]]:
        training, model, known = self.workspace.training, self.workspace.model(), self.matrix.dependence

        def gather(progress: Progress) -> tuple[Dependence, Model]:
            same = known is not None and known.training is training
            found = known if known and same else _ranked_dependence(training, stage(progress, 0, 0.6))
            return found, model(stage(progress, 0.6, 1))

        return gather

    def draw(self, outcome: tuple[Dependence, Model]) -> None:
        found, model = outcome
        self._order, self._joined = found.ranked, model.pairs
        self.sentence.setText(dependence_sentence(found, model.options.is_auto))
        self.joined.clear()
        self.joined.addItems([one_line(term_name(model, pair)) for pair in self._joined])
        self._joined_line.setVisible(bool(self._joined))
        self.matrix.show_dependence(found)
        self.note.setText(_note(found, self.matrix.note()))
        names = [found.training.table.attributes[index].name for index in found.ranked]
        for chooser in (self.across, self.up):
            chooser.clear()
            chooser.addItems(names)
        if self._chosen and set(self._chosen) <= set(found.ranked):
            self._show_pair(*self._chosen)
        else:
            self._show_pair(
                *next(chain((pair[:2] for pair in found.counted_twice()), self._joined), found.indices[:2])
            )

    def explain(self, error: UserError) -> None:
        if isinstance(error, _NoPair):
            texts = self.workspace.training.worded
            offers = [("See its telling words", lambda: self.workspace.focus.show_densities(texts[0]))]
            self.empty.say("There is no pair to show", str(error), offers if texts else [], "grid")
        else:
            explain_obstacle(self.empty, error, self.workspace)

    def _show_pair(self, across: int, up: int) -> None:
        self.matrix.mark_pair(across, up)
        self.across.setCurrentIndex(self._order.index(across))
        self.up.setCurrentIndex(self._order.index(up))
        pair = min(across, up), max(across, up)
        self.joined.setCurrentIndex(self._joined.index(pair) if pair in self._joined else -1)
        self.plane.show_pair(across, up)
        assert self.matrix.dependence is not None
        for made, index in zip(self.leave_out, (across, up), strict=True):
            name = self.matrix.dependence.training.table.attributes[index].name
            made.setText(literal(f"Leave out {quoted(name, 16)}"))
            named(
                made, f"Leave out {quoted(name)}", f"Take {quoted(name)} out of the model. Undo puts it back."
            )

    def _leave_out(self, side: int) -> None:
        found, pair = self.matrix.dependence, self.plane.pair
        if found is None or found.training is not self.workspace.training:
            return  # The view has yet to catch up with the last step.
        step = LeaveOut((pair[side],))
        if any({*pair} == {*twice[:2]} for twice in found.counted_twice()):
            other = found.training.table.attributes[pair[1 - side]]
            step = LeaveOut.because(step.attributes, f"repeated the evidence of {quoted(other.name)}")
        self.workspace.add_step(step)

    def _choose(self, across: int, up: int) -> None:
        self._chosen = across, up
        self._show_pair(across, up)

    def _choose_listed(self) -> None:
        across, up = (self._order[chooser.currentIndex()] for chooser in (self.across, self.up))
        # Choosing what is on the other axis swaps the two.
        self._choose(*(self.plane.pair[::-1] if across == up else (across, up)))

    def _forget_pair(self) -> None:
        self._chosen = None


def _ranked_dependence(training: TrainingData, progress: Progress) -> Dependence:
    training.check()
    if len(training.pairable) < 2:
        has = "only one" if training.pairable else "none"
        raise _NoPair(
            f"A pair needs two attributes of numbers or labels besides the class, and this data has {has}. "
            f"{text_left_out(training)}".strip()
        )
    order = by_usefulness(training, stage(progress, 0, 0.7))
    return dependence(training, order, stage(progress, 0.7, 1))


def _note(found: Dependence, of_matrix: str) -> str:
    shown, total = len(found.indices), len(found.training.pairable)
    notes = [f"The {shown} most useful of {total:,} attributes." if shown < total else "Most useful first."]
    if found.rows < found.eligible_rows:
        notes.append(f"Measured on a random {found.rows:,} of {counted(found.eligible_rows, 'row')}.")
    return " ".join(
        filter(None, [*notes, of_matrix, "Choose a cell to see its pair.", text_left_out(found.training)])
    )
