"""The answer, and under it either the evidence or the arithmetic."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QCheckBox, QWidget

from nbgui.core.bayes.options import ModelOptions, Prior
from nbgui.core.bayes.registry import chosen_settings
from nbgui.core.errors import UserError
from nbgui.core.glossary import meaning
from nbgui.core.insight.explain import Explanation
from nbgui.core.reports.explanation import explanation_sentence
from nbgui.core.reports.naming import PRIOR_WORDS
from nbgui.gui.explain.arithmetic_table import ArithmeticTable
from nbgui.gui.explain.chances import Chances
from nbgui.gui.look import theme
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.widgets.controls import Segmented, button, combo, disable_because, named
from nbgui.gui.widgets.layout import STRETCH, Card, holder, row, stack
from nbgui.gui.widgets.number_field import NumberField
from nbgui.gui.widgets.text import ElidedLabel, label, line_height, text_width, tooltip
from nbgui.gui.widgets.waterfall import Waterfall

# Glossary key: (title, prior, smoothing)
_CONVENTIONS = {
    "weka-convention": ("Weka", Prior.SMOOTHED, 1.0),
    "textbook-convention": ("Textbook", Prior.OBSERVED, 0.0),
    "laplace-convention": ("Laplace", Prior.OBSERVED, 1.0),
}


class ArithmeticOptions(QWidget):
    """The options that change a hand calculation. They are the shared ones, which Classify uses too."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        titles, tips = [title for title, _, _ in _CONVENTIONS.values()], [*map(meaning, _CONVENTIONS)]
        self.conventions = Segmented("Way of counting", titles, tips)
        self.prior = combo(
            "Prior", [PRIOR_WORDS[prior].capitalize() for prior in Prior], tip=meaning("prior")
        )
        for index, prior in enumerate(Prior):
            self.prior.setItemData(index, tooltip(meaning(f"prior-{prior}")), Qt.ItemDataRole.ToolTipRole)
        self.smoothing = NumberField("Smoothing", tip=meaning("smoothing"))
        self.smoothing.setFixedWidth(text_width("0.001") + 24)
        self.rounding = named(QCheckBox("Round"), "Round to precision", meaning("round-to-precision"))
        smoothing = label("Smoothing", "muted", tip=meaning("smoothing"))
        self.setLayout(row(self.conventions, self.prior, smoothing, self.smoothing, self.rounding))
        self.conventions.changed.connect(self._set_convention)
        self.prior.activated.connect(lambda index: workspace.change_options(prior=list(Prior)[index]))
        self.smoothing.entered.connect(self._set_smoothing)
        self.rounding.clicked.connect(lambda on: workspace.change_options(round_to_precision=on))

    def show_options(self, explanation: Explanation, fixed: bool) -> None:
        options = explanation.model.options if fixed else self._workspace.options
        self._show_convention(options)
        self.prior.setCurrentIndex(list(Prior).index(options.prior))
        self.smoothing.show_value(options.smoothing)
        self.rounding.setChecked(options.round_to_precision)
        heeded = explanation.model.training.has_numbers and "round_to_precision" in chosen_settings(options)
        self.rounding.setVisible(heeded)
        reason = "A result keeps the options that it was made with. Use the current model to change them."
        for control in (*self.conventions.buttons, self.prior, self.smoothing, self.rounding):
            disable_because(control, reason if fixed else None)

    def _show_convention(self, options: ModelOptions) -> None:
        """A mixture of them is none of them."""
        group = self.conventions.buttons[0].group()
        group.setExclusive(False)
        with QSignalBlocker(self.conventions):
            for choice, (_, *values) in zip(self.conventions.buttons, _CONVENTIONS.values(), strict=True):
                choice.setChecked(values == [options.prior, options.smoothing])
        group.setExclusive(True)

    def _set_convention(self, index: int) -> None:
        _, prior, smoothing = list(_CONVENTIONS.values())[index]
        self._workspace.change_options(prior=prior, smoothing=smoothing)

    def _set_smoothing(self, value: float | None) -> None:
        try:
            options = replace(self._workspace.options, smoothing=value or 0.0)
        except UserError as error:
            self.smoothing.refuse(str(error))
        else:
            self.smoothing.show_value(options.smoothing)
            self._workspace.set_options(options)


class AnswerPanel(Card):
    contrasted = Signal(object, int, int)  # The explanation, the favoured class and its rival.

    def __init__(self, workspace: Workspace, presenting: bool) -> None:
        super().__init__()
        self._focus = workspace.focus
        self._explanation: Explanation | None = None
        self._actual: int | None = None
        self._fixed = False
        self._labels: tuple[str, ...] = ()
        self._chosen: tuple[int, int] | None = None  # By the user; otherwise the two likeliest.
        self.chances, self.waterfall = Chances(), Waterfall()
        self.waterfall.menu_on_the_left = True
        self.sentence = label(role="lead", wrap=True)
        self.sentence.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.sentence.setMinimumWidth(200)
        self.arithmetic, self.settings = ArithmeticTable(workspace.jobs), ArithmeticOptions(workspace)
        self.favoured, self.rival = combo("Class", letters=14), combo("Against the class", letters=14)
        self._choosers = holder(row(self.favoured, label("against", "muted"), self.rival))
        self._heading = ElidedLabel("The evidence", "heading", tip=meaning("evidence"))
        self.toggle = button("Show the arithmetic", tip="The prior times the likelihoods, as in a textbook")
        self.toggle.setCheckable(True)
        self._pages = stack(self.waterfall, self.arithmetic)
        tools = holder(row(self._heading, 4, self._choosers, self.settings, STRETCH, self.toggle))
        tools.setMinimumHeight(self.settings.sizeHint().height())
        for part, stretch in ((self.chances, 0), (self.sentence, 0), (tools, 0), (self._pages, 1)):
            self.body.addWidget(part, stretch)
        tools.setVisible(not presenting)
        self.settings.hide()
        self.toggle.toggled.connect(self._show_details)
        self.favoured.activated.connect(self._choose_classes)
        self.rival.activated.connect(self._choose_classes)
        self._focus.class_changed.connect(self._follow_singled_class)
        theme.events.changed.connect(self._reserve_lines)

    def show_answer(self, explanation: Explanation, actual: int | None, fixed: bool, edited: bool) -> None:
        """`fixed` says that the options cannot change, and `edited` that this is the last case, changed."""
        self._explanation, self._actual, self._fixed = explanation, actual, fixed
        if (labels := explanation.model.training.class_labels) != self._labels:
            self._labels, self._chosen, edited = labels, None, False
            for chooser in (self.favoured, self.rival):
                chooser.clear()
                chooser.addItems(labels)
        self.chances.show_chances(explanation, actual)
        self.sentence.setText(explanation_sentence(explanation))
        self._contrast(keep_sides=edited)
        self._show_details()

    def forget_classes(self) -> None:
        self._chosen = None

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._reserve_lines()

    def _reserve_lines(self) -> None:
        """Room for a long sentence keeps the picture still as the sentence changes."""
        self.sentence.setMinimumHeight(
            line_height("lead") * (1 if self.width() > theme.scaled(1250) else 2) + 2
        )

    def _contrast(self, keep_sides: bool = False) -> None:
        if (explanation := self._explanation) is None:
            return
        single = None if self._fixed else self._focus.singled_class
        single = single if single is not None and single < len(self._labels) else None
        # A mistake is best understood against the class that it should have been.
        missed = self._actual if self._actual != explanation.predicted else None
        contrast = explanation.contrast(*(self._chosen or (single, missed if single is None else None)))
        sides = contrast.favoured, contrast.rival
        if keep_sides and sides == (self.waterfall.rival, self.waterfall.favoured):
            sides = sides[::-1]
        for chooser, of_class in zip((self.favoured, self.rival), sides, strict=True):
            with QSignalBlocker(chooser):
                chooser.setCurrentIndex(of_class)
        self.waterfall.show_evidence(explanation, *sides)
        self.contrasted.emit(explanation, *sides)
        self.waterfall.setAccessibleName("Evidence for " + " against ".join(self._labels[at] for at in sides))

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
        is_auto = self._explanation is not None and self._explanation.model.options.is_auto
        self._heading.setText("The arithmetic" if sums else "The evidence")
        self._heading.setVisible(not sums or is_auto)
        self.settings.setVisible(sums and not is_auto)
        if sums and self._explanation is not None:
            self.settings.show_options(self._explanation, self._fixed)
            self.arithmetic.show_arithmetic(self._explanation)
        self._pages.setCurrentIndex(int(sums))
