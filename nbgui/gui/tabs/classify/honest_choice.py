"""The button that mends a result whose attributes were picked by their usefulness."""

from functools import partial

from PySide6.QtWidgets import QWidget

from nbgui.core.evaluation.hand_picking import KEEP_OPTION, HandPicked, hand_picked
from nbgui.core.evaluation.runs import Run
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.widgets.controls import button
from nbgui.gui.widgets.layout import STRETCH, row


class HonestChoice(QWidget):
    """Stands under the verdict, and takes no room unless that says that it flatters."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        tip = "Put the attributes back, let each fold keep as many of the most useful, and test again"
        self._offer = button("Choose inside each fold and run again", self._mend, kind="link", tip=tip)
        self.setLayout(row(self._offer, STRETCH))
        workspace.results.changed.connect(self._follow)
        workspace.data_changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        self._offer.setVisible(self._flattering_run() is not None)

    def _flattering_run(self) -> Run | None:
        run = self._workspace.current_run
        flatters = run and any(notice.option == KEEP_OPTION for notice in run.notices)
        return run if run and flatters and self._workspace.is_from_current_data(run) else None

    def _mend(self) -> None:
        workspace = self._workspace

        def mend(picked: HandPicked | None) -> None:
            if picked and self._flattering_run() is run:
                workspace.change_recipe(picked.mended(workspace.recipe), "Choose attributes inside each fold")
                workspace.run()

        if run := self._flattering_run():
            workspace.jobs.submit(
                self, partial(hand_picked, run.setup.prepared.training), mend, label="Ranking the attributes"
            )
