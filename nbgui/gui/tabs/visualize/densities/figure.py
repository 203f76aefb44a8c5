"""The plot of the focused attribute. It follows the workspace by itself, and needs no controls around it."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import Signal

from nbgui.core.bayes.registry import FAMILIES
from nbgui.core.errors import UserError
from nbgui.core.insight.densities.estimate import Blank, Density, Wording
from nbgui.core.insight.densities.gallery import AttributePicture, Gallery, attribute_to_show
from nbgui.core.work import Progress
from nbgui.gui.dialogs.class_fix import explain_obstacle
from nbgui.gui.plots.density import DensityPlot
from nbgui.gui.plots.density_scene import DensityScene, Pin, Switches
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.tabs.visualize.densities.words_pane import WordsPane
from nbgui.gui.widgets.job_view import JobView
from nbgui.gui.widgets.layout import stack
from nbgui.gui.widgets.messages import EmptyState


@dataclass(frozen=True, eq=False)
class ShownPicture:
    picture: AttributePicture
    others: tuple[Density, ...]


class DensityFigure(JobView[ShownPicture]):
    drawn = Signal()
    obstructed = Signal(object)  # The UserError that says why there is no model.

    def __init__(self, workspace: Workspace) -> None:
        self.plot, self._blank = DensityPlot(), EmptyState()
        self.words = WordsPane(workspace)
        pages = stack(self.plot, self._blank, self.words)
        super().__init__(workspace.jobs, pages)
        self._workspace, self._pages = workspace, pages
        self.switches = Switches()
        self.showing: ShownPicture | None = None
        self._suggested: int | None = None
        self._take_data()
        workspace.data_changed.connect(self._take_data)
        workspace.options_changed.connect(self.follow)
        workspace.focus.attribute_changed.connect(self.invalidate)
        workspace.focus.class_changed.connect(self._redraw)
        workspace.focus.case_changed.connect(self._redraw)
        self.plot.singled_out.connect(workspace.focus.single_out)

    def set_switches(self, switches: Switches) -> None:
        self.switches = switches
        self.follow()

    def suggest(self, index: int) -> None:
        """The attribute to show for as long as the user has chosen none."""
        self._suggested = index
        if self.showing is None or self.showing.picture.index not in (index, self._workspace.focus.attribute):
            self.invalidate()

    def work(self) -> Callable[[Progress], ShownPicture]:
        gallery, options, switches = self.gallery, self._workspace.options, self.switches
        wishes = self._workspace.focus.attribute, self._suggested

        def gather(progress: Progress) -> ShownPicture:
            index = attribute_to_show(gallery.training, *wishes)
            compared = FAMILIES if switches.compare and gallery.training.is_numeric(index) else ()
            rivals = [
                key for key in compared if options.left_to_auto(index) or key != options.estimator_for(index)
            ]
            picture, *others = (
                gallery.picture(index, each, switches.whole, progress, even=bool(rivals))
                for each in (options, *map(options.classic, rivals))
            )
            return ShownPicture(picture, tuple(o.estimate for o in others if isinstance(o.estimate, Density)))

        return gather

    def draw(self, outcome: ShownPicture) -> None:
        self.showing = outcome
        shown, focus = outcome.picture.estimate, self._workspace.focus
        if isinstance(shown, Blank):
            self._blank.say("", shown.reason)
        if isinstance(shown, Wording):
            self.words.show_words(outcome.picture.index, shown, focus.singled_class)
            self._pages.setCurrentWidget(self.words)
        else:
            self._pages.setCurrentWidget(self._blank if isinstance(shown, Blank) else self.plot)
        value = focus.case.get(outcome.picture.index)
        value = None if isinstance(value, str) else value
        pin = None if value is None else Pin(value, "This case")
        misfit = outcome.picture.misfit.class_index if outcome.picture.misfit else None
        scene = DensityScene(
            shown,
            self.switches,
            focus.singled_class,
            pin,
            outcome.others,
            misfit=misfit,
            rates=outcome.picture.rates,
        )
        self.plot.setAccessibleName(f"{'Rates by' if scene.shown_rates else 'Densities of'} {shown.name}")
        self.plot.show_scene(scene)
        self.drawn.emit()

    def explain(self, error: UserError) -> None:
        explain_obstacle(self.empty, error, self._workspace)
        self.obstructed.emit(error)

    def _take_data(self) -> None:
        self.gallery = Gallery(self._workspace.data.trainer)
        self.showing = self._suggested = self.plot.scene = None
        self.plot.reset_zoom()
        self.invalidate()

    def _redraw(self) -> None:
        if self.showing is not None and self.isVisible():
            self.draw(self.showing)
        else:
            self.follow()
