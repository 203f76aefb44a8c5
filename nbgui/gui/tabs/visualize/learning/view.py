"""The model taking in its rows: one attribute's curves beside the learning curve of the whole."""

from PySide6.QtWidgets import QWidget

from nbgui.core.errors import UserError
from nbgui.core.formatting import counted, quoted
from nbgui.core.glossary import meaning
from nbgui.core.insight.learning import LearningSplit
from nbgui.gui.dialogs.class_fix import explain_obstacle
from nbgui.gui.plots.learning_panes import AnimationPane, CurvePane
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.widgets.controls import combo
from nbgui.gui.widgets.layout import Card, Splitter, column, holder, row
from nbgui.gui.widgets.messages import EmptyState
from nbgui.gui.widgets.player import Player
from nbgui.gui.widgets.text import ElidedLabel, label, one_line, tooltip


class LearningView(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(accessibleName="Learning")
        self._workspace, self._seed = workspace, workspace.plan.seed
        self.player = Player()
        self.pane, self.curve = AnimationPane(workspace, self.player), CurvePane(workspace)
        self.chooser = combo("Attribute to watch", letters=16)
        self.newest, self.method = ElidedLabel(role="muted"), ElidedLabel(role="small")
        self.curve.caption.setToolTip(tooltip(meaning("learning-curve")))
        self.player.reading.setToolTip(tooltip(meaning("incremental-update")))
        watched = Card("", row(label("Watch", "muted"), self.chooser, 4, (self.newest, 1)), (self.pane, 1))
        panes = Splitter("learning", watched, Card("", self.curve), shares=(60, 40))
        self._content = holder(column((panes, 1), Card("", self.player, self.method)))
        self.empty = EmptyState()
        self.setLayout(column(self._content, self.empty))
        self._predictors: tuple[int, ...] = ()
        self._take_data()
        workspace.data_changed.connect(self._take_data)
        workspace.options_changed.connect(self._restart)
        workspace.plan_changed.connect(self._take_seed)
        self.pane.drawn.connect(self._follow)
        self.pane.obstructed.connect(self._obstruct)
        self.curve.drawn.connect(self._describe_method)
        self.curve.plot.clicked.connect(lambda x, y: self.player.go_to(round(x)))
        self.chooser.activated.connect(self._watch)

    def _take_data(self) -> None:
        self.player.reset()
        self._predictors = ()
        self.empty.hide()
        self._content.show()
        self._restart()

    def _take_seed(self) -> None:
        if self._workspace.plan.seed != self._seed:
            self._restart()

    def _restart(self) -> None:
        self._seed = self._workspace.plan.seed
        self.method.clear()
        split = LearningSplit(self._workspace.training, self._workspace.options, self._seed)
        self.pane.restart(split)
        self.curve.restart(split)

    def _follow(self) -> None:
        animation, frame = self.pane.animation, self.pane.frame
        assert animation is not None and frame is not None
        training = animation.split.training
        if not self._predictors:
            self._predictors = training.predictors
            self.chooser.clear()
            self.chooser.addItems(
                [one_line(training.table.attributes[index].name) for index in training.predictors]
            )
        self.chooser.setCurrentIndex(self._predictors.index(animation.index))
        if frame is animation.end:
            self.newest.setText("All training rows are in. Play starts again from none.")
        elif frame.newest is None:
            self.newest.setText("No rows yet: every class looks the same.")
        else:
            text = training.table.attributes[animation.index].value_text(frame.newest[0])
            ending = ", and has no value here" if text is None else ""
            self.newest.setText(
                f"The newest row is of the class {quoted(training.class_labels[frame.newest[1]])}{ending}."
            )
        self.curve.reach(frame.rows)

    def _describe_method(self) -> None:
        curve = self.curve.curve
        assert curve is not None
        held = f"{counted(curve.held_out, 'row')} {'is' if curve.held_out == 1 else 'are'} held out"
        if curve.tested < curve.held_out:
            held += f", and the curve is measured on {curve.tested:,} of them"
        settled = "Auto’s choices and weights" if self._workspace.options.is_auto else "Precisions and cuts"
        fixed = f"{settled} are fixed beforehand from the training rows alone, so other views can differ."
        if not self._workspace.options.is_auto and not self._workspace.training.pairable:
            fixed = "It knows only the words of the rows that are in."
        self.method.setText(f"The rows are shuffled with seed {self._seed}; {held}. {fixed}")

    def _obstruct(self, error: UserError) -> None:
        explain_obstacle(self.empty, error, self._workspace)
        self._content.hide()
        self.empty.show()

    def _watch(self, place: int) -> None:
        if self._predictors:
            self._workspace.focus.select_attribute(self._predictors[place])
