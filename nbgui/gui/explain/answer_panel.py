"""The answer, and under it either the evidence or the arithmetic."""

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QCheckBox, QWidget

from nbgui.core.bayes.options import ModelOptions, Prior
from nbgui.core.formatting import number
from nbgui.core.glossary import meaning
from nbgui.core.insight.explain import Explanation
from nbgui.core.reports.decision import rule_name, rule_sentence
from nbgui.core.reports.explanation import class_names, explanation_sentence
from nbgui.core.reports.naming import PRIOR_WORDS
from nbgui.gui.explain.arithmetic_table import ArithmeticTable
from nbgui.gui.explain.chances import Chances
from nbgui.gui.look import theme
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.widgets.controls import button, combo, disable_because, named
from nbgui.gui.widgets.layout import STRETCH, Card, holder, is_low, row, stack
from nbgui.gui.widgets.model_choice import ModelChoice
from nbgui.gui.widgets.text import ElidedLabel, label, line_height, one_line, tooltip
from nbgui.gui.widgets.waterfall import Waterfall


class ArithmeticOptions(QWidget):
    """The options that change a hand calculation. They are the shared ones, which Classify uses too."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.kind = ModelChoice(workspace)
        self.laplace = named(QCheckBox(), "Laplace", meaning("smoothing"))
        self.prior = combo(
            "Prior", [PRIOR_WORDS[prior].capitalize() for prior in Prior], tip=meaning("prior")
        )
        for index, prior in enumerate(Prior):
            self.prior.setItemData(index, tooltip(meaning(f"prior-{prior}")), Qt.ItemDataRole.ToolTipRole)
        self.setLayout(row(self.kind, self.laplace, self.prior))
        self.laplace.clicked.connect(lambda on: workspace.change_options(smoothing=float(on)))
        self.prior.activated.connect(lambda index: workspace.change_options(prior=list(Prior)[index]))

    def show_options(self, fixed: ModelOptions | None) -> None:
        """Those of a result, or else the workspace's."""
        options = fixed or self._workspace.options
        self.kind.show_options(options)
        self.laplace.setChecked(options.smoothing > 0)
        self.laplace.setText("Laplace" if options.smoothing in (0, 1) else f"Add {number(options.smoothing)}")
        self.prior.setCurrentIndex(list(Prior).index(options.prior))
        for control in (self.laplace, self.prior):
            control.setHidden(options.is_auto)
        reason = "A result keeps the options that it was made with. Use the current model to change them."
        for part in (*self.kind.buttons, self.laplace, self.prior):
            disable_because(part, reason if fixed else None)


class AnswerPanel(Card):
    contrasted = Signal(object, int, int)  # The explanation, the favoured class and its rival.

    def __init__(self, workspace: Workspace, presenting: bool) -> None:
        super().__init__()
        self._focus, self._presenting = workspace.focus, presenting
        self._explanation: Explanation | None = None
        self._actual: int | None = None
        self._fixed = False
        self._labels: tuple[str, ...] = ()
        self._chosen: tuple[int, int] | None = None  # By the user: the right side and the left.
        self.chances, self.waterfall = Chances(), Waterfall()
        self.waterfall.menu_on_the_left = True
        self.sentence = label(role="lead", wrap=True)
        self.sentence.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.sentence.setMinimumWidth(200)
        self.rule = ElidedLabel(role="muted")
        self.arithmetic, self.settings = ArithmeticTable(workspace.jobs), ArithmeticOptions(workspace)
        self.favoured, self.rival = (
            combo("Class on the right", letters=14),
            combo("Class on the left", letters=14),
        )
        self._choosers = holder(row(self.rival, label("against", "muted"), self.favoured))
        self._heading = ElidedLabel("The evidence", "heading", tip=meaning("evidence"))
        self.toggle = button("Show the arithmetic", tip="The prior times the likelihoods, as in a textbook")
        self.toggle.setCheckable(True)
        self._pages = stack(self.waterfall, self.arithmetic)
        tools = holder(row(self._heading, 4, self._choosers, self.settings, STRETCH, self.toggle))
        tools.setMinimumHeight(self.settings.sizeHint().height())
        for part, stretch in (
            (self.chances, 0),
            (self.sentence, 0),
            (self.rule, 0),
            (tools, 0),
            (self._pages, 1),
        ):
            self.body.addWidget(part, stretch)
        tools.setVisible(not presenting)
        self.settings.hide()
        self.toggle.toggled.connect(self._show_details)
        self.favoured.activated.connect(self._choose_classes)
        self.rival.activated.connect(self._choose_classes)
        self._focus.class_changed.connect(self._follow_singled_class)
        theme.events.changed.connect(self._fit)

    def show_answer(self, explanation: Explanation, actual: int | None, fixed: bool, source: str) -> None:
        """`fixed` says that the options cannot change, and `source` which case this is."""
        self._explanation, self._actual, self._fixed = explanation, actual, fixed
        if (labels := class_names(explanation)) != self._labels:
            self._labels, self._chosen = labels, None
            for chooser in (self.favoured, self.rival):
                chooser.clear()
                chooser.addItems([*map(one_line, labels)])
        self.chances.source = self.waterfall.source = source
        self.chances.show_chances(explanation, actual)
        self.sentence.setText(explanation_sentence(explanation))
        self.rule.setText(f"The rule: {rule_name(explanation.rule, labels)}.")
        self.rule.setToolTip(tooltip(rule_sentence(explanation.rule, labels)))
        self.rule.setHidden(explanation.rule.is_likeliest)
        self._contrast()
        self._show_details()

    def forget_classes(self) -> None:
        self._chosen = None

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        self._reserve_lines()
        self._fit_heading()

    def _fit_heading(self) -> None:
        self._heading.setHidden(self.toggle.isChecked() or (len(self._labels) > 2 and is_low(self)))

    def _reserve_lines(self) -> None:
        """Room for a long sentence keeps the picture still as the sentence changes."""
        role = "body" if is_low(self) and not self._presenting else "lead"
        self.sentence.setProperty("role", role)
        self.sentence.style().polish(self.sentence)
        self.sentence.setMinimumHeight(
            line_height(role) * (1 if self.width() > theme.scaled(1250) else 2) + 2
        )

    def _contrast(self) -> None:
        if (explanation := self._explanation) is None:
            return
        single = None if self._fixed else self._focus.singled_class
        single = single if single is not None and single < len(self._labels) else None
        # A mistake is best understood against the class that it should have been.
        missed = self._actual if single is None else None
        first = explanation.predicted if single is None else single
        second = next(int(at) for at in (missed, *explanation.ranked[:2]) if at is not None and at != first)
        # In the classes' own order, so that a class keeps its side from case to case.
        sides = self._chosen or (max(first, second), min(first, second))
        for chooser, of_class in zip((self.favoured, self.rival), sides, strict=True):
            with QSignalBlocker(chooser):
                chooser.setCurrentIndex(of_class)
        self.waterfall.show_evidence(explanation, *sides)
        self.contrasted.emit(explanation, *sides)

    def _choose_classes(self) -> None:
        favoured, rival = self.favoured.currentIndex(), self.rival.currentIndex()
        swapped = self.waterfall.rival, self.waterfall.favoured
        self._chosen = swapped if favoured == rival else (favoured, rival)
        self._contrast()

    def _follow_singled_class(self) -> None:
        self._chosen = None
        self._contrast()

    def _show_details(self) -> None:
        sums = self.toggle.isChecked()
        self._choosers.setVisible(not sums and len(self._labels) > 2)
        self._fit_heading()
        self.settings.setVisible(sums)
        if sums and self._explanation is not None:
            self.settings.show_options(self._explanation.model.options if self._fixed else None)
            self.arithmetic.show_arithmetic(self._explanation)
        self._pages.setCurrentIndex(int(sums))
