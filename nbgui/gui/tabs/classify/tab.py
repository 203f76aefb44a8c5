"""The Classify tab: settings and the list of results on the left, the current result on the right."""

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtWidgets import QScrollArea, QSizePolicy, QWidget

from nbgui.core.glossary import meaning
from nbgui.gui.look import theme
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.tabs.classify.model_panel import ModelPanel
from nbgui.gui.tabs.classify.plan_panel import PlanPanel
from nbgui.gui.tabs.classify.result_view import ResultView
from nbgui.gui.tabs.classify.rule_line import RuleLine
from nbgui.gui.tabs.classify.run_list import RunList
from nbgui.gui.widgets.controls import button
from nbgui.gui.widgets.layout import Card, Splitter, column, holder, row
from nbgui.gui.widgets.shortcuts import with_keys


class ClassifyTab(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.model, self.plan = ModelPanel(workspace), PlanPanel(workspace)
        self.rule = RuleLine(workspace)
        self.run = button(
            "Run", workspace.run, kind="primary", icon="run", tip=with_keys("Test the model", "Ctrl+R")
        )
        self.compare = button("Compare all", workspace.compare, icon="compare", tip=meaning("compare-all"))
        settings = _FittedScrollArea(holder(column(self.model, self.plan, self.rule, gap=10)))
        card = Card("", settings, 2, row((self.run, 1), (self.compare, 1)))
        self.runs, self.result = RunList(workspace), ResultView(workspace)
        # The list takes what room the settings leave, and asks for none.
        self.runs.entries.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        side = holder(column(card, (self.runs, 1)))
        splitter = Splitter("classify", side, self.result, shares=(1, 5))
        self.setLayout(column(splitter))


class _FittedScrollArea(QScrollArea):
    """As tall as its content, and scrolling only where the window is too short for that."""

    def __init__(self, content: QWidget) -> None:
        super().__init__(widgetResizable=True)
        self._content = content
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.setWidget(content)

    def sizeHint(self) -> QSize:
        hint = self._content.sizeHint()
        return QSize(hint.width(), max(hint.height(), self._content.heightForWidth(self.viewport().width())))

    def minimumSizeHint(self) -> QSize:
        # Nothing scrolls sideways, so the content must fit beside the scroll bar.
        width = self._content.minimumSizeHint().width() + self.verticalScrollBar().sizeHint().width()
        return QSize(max(width, round(theme.scaled(266))), super().minimumSizeHint().height())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self.updateGeometry()
        return super().eventFilter(watched, event)
