"""What only a column of text has in Preprocess: the switch for its words, and the commonest of them."""

from PySide6.QtWidgets import QWidget

from nbgui.core.data.dataset import Kind
from nbgui.core.data.words import CommonWords
from nbgui.core.formatting import amount
from nbgui.core.glossary import meaning
from nbgui.core.steps.conversions import ReadAsWords
from nbgui.core.steps.prepare import Prepared
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.widgets.columns import Column
from nbgui.gui.widgets.controls import Segmented
from nbgui.gui.widgets.layout import row
from nbgui.gui.widgets.text import ElidedLabel

_OUTLOOKS = "The model learns from its words.", "The model does not use it."


class TextSwitch(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._index = workspace, 0
        tips = meaning("read-as-words"), meaning("set-aside")
        self.choice = Segmented("What the model does with this text", ["Read as words", "Set aside"], tips)
        self.outlook = ElidedLabel(role="muted")
        self.setLayout(row(self.choice, (self.outlook, 1)))
        self.choice.changed.connect(self._choose)

    def turn_to(self, prepared: Prepared, index: int) -> None:
        attribute, self._index = prepared.table.attributes[index], index
        self.setVisible(attribute.kind is Kind.TEXT and index != prepared.training.target)
        self.choice.set_index(int(not attribute.as_words))
        self.outlook.setText(
            "It is left out either way." if attribute.left_out else _OUTLOOKS[self.choice.index]
        )

    def _choose(self, place: int) -> None:
        self._workspace.add_step(ReadAsWords((self._index,), place == 0))


def word_columns(common: CommonWords) -> list[Column]:
    return [
        Column("Commonest", common.texts, width=92, stretch=True, tip="The words that the most rows hold."),
        Column("Rows", common.rows, amount, "The rows that hold the word.", width=64),
    ]
