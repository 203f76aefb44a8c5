"""The menu of steps. It offers each for those of the selected attributes that it suits."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from nbgui.core.data.dataset import Attribute, Kind
from nbgui.core.steps.answers import has_marks, splitting
from nbgui.core.steps.base import Step, names
from nbgui.core.steps.conversions import ChangeType, ReadAsWords
from nbgui.core.steps.editing import effect
from nbgui.core.steps.learned import ReplaceMissing
from nbgui.core.steps.rows import DropDuplicates
from nbgui.gui.dialogs.step import StepDialog
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.tabs.preprocess import step_dialogs as dialogs
from nbgui.gui.tabs.preprocess.attribute_table import set_in_use
from nbgui.gui.tabs.preprocess.column_dialog import NewColumnDialog
from nbgui.gui.tabs.preprocess.keep_dialog import OFFER, KeepDialog, why_not_keep
from nbgui.gui.tabs.preprocess.rare_dialog import RareLabelsDialog
from nbgui.gui.widgets.text import elided, literal, tooltip

Indices = tuple[int, ...]


class StepMenu:
    def __init__(self, workspace: Workspace, parent: QWidget, selected: Sequence[int]) -> None:
        self._workspace, self._parent, self._selected = workspace, parent, tuple(selected)
        self._prepared = workspace.data

    def add_attribute_steps(self, menu: QMenu) -> None:
        menu.setToolTipsVisible(True)
        title = elided(names(self._prepared.table, self._selected), menu.fontMetrics(), 220)
        menu.addAction(literal(f"For {title}")).setEnabled(False)
        offer, ask = partial(_offer, menu), self._asking
        one = self._selected if len(self._selected) == 1 else ()
        first = self._prepared.table.attributes[self._selected[0]]
        if out := self._suiting(lambda a: a.left_out, class_too=False):
            offer("Put back", out, "", lambda indices: set_in_use(self._workspace, indices, True))
        if (used := self._suiting(lambda a: not a.left_out, class_too=False)) or not out:
            reason = "The class cannot be left out."
            offer("Leave out", used, reason, lambda indices: set_in_use(self._workspace, indices, False))
        offer("New column…", self._selected, "", self._asking(NewColumnDialog))
        if one and first.kind.has_labels and has_marks(first):
            offer("Split into yes/no columns", one, "", self._split)
        offer("Rename…", one, "Select one attribute.", ask(dialogs.RenameDialog))
        self._add_types(menu.addMenu("Change type"))
        mergeable = one if first.kind is Kind.NOMINAL else ()
        offer("Merge labels…", mergeable, "Select one attribute with categories.", ask(dialogs.MergeDialog))
        labelled = self._suiting(lambda a: a.usable and a.kind is Kind.NOMINAL, class_too=False)
        group = partial(RareLabelsDialog, self._workspace, self._parent)
        reason = "This is for categories that the model learns from."
        offer("Group rare labels…", labelled, reason, lambda indices: group(indices).open())
        alike = self._suiting(lambda a: a.kind is first.kind)
        offer("Treat a value as missing…", alike, "", ask(dialogs.MissingDialog))
        usable = self._suiting(lambda a: a.usable, class_too=False)
        reason = "This is for attributes that the model learns from."
        offer("Replace missing values by mean or mode", usable, reason, self._adding(ReplaceMissing))
        offer("Set weight…", usable, reason, ask(dialogs.WeightDialog))

    def add_table_steps(self, menu: QMenu) -> None:
        menu.addSeparator()
        menu.addAction("For the whole table").setEnabled(False)
        offer, predictors = partial(_offer, menu), self._prepared.training.candidates
        reason = "There is no attribute to learn from."
        offer("Replace all missing values", predictors, reason, self._adding(ReplaceMissing))
        keep, obstacle = (
            partial(KeepDialog, self._workspace, self._parent),
            why_not_keep(self._prepared.training),
        )
        offer(OFFER, () if obstacle else predictors, obstacle or "", lambda _: keep().open())
        with_rows, reason = self._selected if self._prepared.table.row_count else (), "There are no rows."
        offer("Keep or drop rows…", with_rows, reason, self._asking(dialogs.FilterDialog))
        sample = partial(dialogs.SampleDialog, self._workspace, self._parent)
        offer("Take a sample…", with_rows, reason, lambda _: sample().open())
        offer("Drop duplicate rows", with_rows, reason, self._adding(lambda _: DropDuplicates()))

    def _add_types(self, menu: QMenu) -> None:
        menu.setToolTipsVisible(True)
        for kind, text in ((Kind.NOMINAL, "To categories"), (Kind.NUMERIC, "To numbers")):
            others = tuple(i for i in self._selected if self._prepared.table.attributes[i].kind is not kind)
            _offer(
                menu, text, others, "It has that type already.", self._adding(partial(ChangeType, kind=kind))
            )
        if written := self._suiting(lambda a: a.kind.has_labels):
            _offer(menu, "To dates", written, "", self._adding(partial(ChangeType, kind=Kind.DATE)))
        if unread := self._suiting(lambda a: a.kind.has_labels and not a.as_words, class_too=False):
            _offer(menu, "To words", unread, "", self._adding(ReadAsWords))
        if read := self._suiting(lambda a: a.as_words, class_too=False):
            _offer(
                menu, "To text that is set aside", read, "", self._adding(partial(ReadAsWords, words=False))
            )

    def _suiting(self, suits: Callable[[Attribute], bool], class_too: bool = True) -> Indices:
        attributes, target = self._prepared.table.attributes, self._prepared.training.target
        return tuple(i for i in self._selected if suits(attributes[i]) and (class_too or i != target))

    def _asking(
        self, dialog: Callable[[Workspace, QWidget, Indices], StepDialog]
    ) -> Callable[[Indices], None]:
        return lambda indices: dialog(self._workspace, self._parent, indices).open()

    def _adding(self, make: Callable[[Indices], Step]) -> Callable[[Indices], None]:
        return lambda indices: self._try_and_add(lambda: make(indices))

    def _split(self, indices: Indices) -> None:
        self._try_and_add(partial(splitting, self._prepared.table, indices[0]))

    def _try_and_add(self, make: Callable[[], Step]) -> None:
        """A step that cannot work gives its reason in the message bar, and is not added."""
        workspace, prepared = self._workspace, self._prepared

        def add(tried: tuple[Step, str]) -> None:
            if workspace.prepared is not None and workspace.prepared.original is prepared.original:
                workspace.add_step(tried[0])
                if tried[1]:
                    workspace.notice.emit(tried[1])

        workspace.jobs.submit(
            make, lambda _: (step := make(), effect(step, prepared)), add, label="Trying the step"
        )


def _offer(
    menu: QMenu, text: str, indices: Indices, otherwise: str, act: Callable[[Indices], object]
) -> None:
    action = menu.addAction(text, lambda: act(indices))
    if not indices:
        action.setEnabled(False)
        action.setToolTip(tooltip(otherwise))
