"""The switch between the kinds of model, which several views offer."""

from nbgui.core.bayes.options import ModelKind, ModelOptions
from nbgui.core.glossary import meaning
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.widgets.controls import Segmented


class ModelChoice(Segmented):
    """It changes the workspace's model. Tell it what to show, which may be the model of a result."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__("Model", [kind.label for kind in ModelKind], [*map(meaning, ModelKind)])
        self._workspace = workspace
        self.changed.connect(self._choose)

    @property
    def kind(self) -> ModelKind:
        return list(ModelKind)[self.index]

    def show_options(self, options: ModelOptions) -> None:
        self.set_index(list(ModelKind).index(options.model))

    def _choose(self) -> None:
        self._workspace.choose_model(self.kind)
