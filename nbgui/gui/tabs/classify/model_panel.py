"""The model's options."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QSizePolicy, QWidget

from nbgui.core.bayes.options import AUTO, ModelOptions, Prior
from nbgui.core.bayes.registry import FAMILIES, chosen_settings, family_named
from nbgui.core.formatting import counted, number
from nbgui.core.glossary import meaning
from nbgui.core.reports.naming import option_words
from nbgui.core.samples import teaches_classic
from nbgui.gui.state.remembered import opening_options, remember_as_weka, remember_model
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.widgets.controls import Disclosure, Segmented, button, combo, disable_because, tick_box
from nbgui.gui.widgets.layout import STRETCH, column, holder, row
from nbgui.gui.widgets.model_choice import ModelChoice
from nbgui.gui.widgets.number_field import NumberField
from nbgui.gui.widgets.text import ElidedLabel, label, tooltip

_PRIORS = {
    Prior.SMOOTHED: "Smoothed, as in Weka",
    Prior.OBSERVED: "Observed, as in textbooks",
    Prior.UNIFORM: "Uniform",
}


class ModelPanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.kind = ModelChoice(workspace)
        self.kind.changed.connect(lambda: remember_model(self.kind.kind))
        self.numeric = Segmented(
            "Estimator for numbers",
            [family.title for family in FAMILIES.values()],
            [meaning(family.glossary) for family in FAMILIES.values()],
        )
        self.numeric.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.numeric.changed.connect(lambda index: self._set("numeric", list(FAMILIES)[index]))
        self.explanation = label(role="small", wrap=True)
        self.overrides = ElidedLabel()
        self.clear_overrides = button(
            "Clear",
            lambda: workspace.fix(AUTO, "Treat all attributes alike"),
            kind="link",
            tip="Treat all alike",
        )
        self._override_line = holder(row((self.overrides, 1), self.clear_overrides, gap=0))
        self.advanced = self._advanced()
        title = row(label("Model", "heading"), STRETCH, self.kind, gap=2)
        self.setLayout(
            column(title, self.numeric, self.explanation, self._override_line, self.advanced, gap=6)
        )
        workspace.options_changed.connect(self._follow)
        workspace.data_changed.connect(self._follow)
        self._follow()

    def _advanced(self) -> Disclosure:
        self.prior = combo("Prior", list(_PRIORS.values()))
        self.prior.activated.connect(lambda index: self._set("prior", list(_PRIORS)[index]))
        self.smoothing = NumberField(
            "Smoothing", 0, 1e9, partial(self._set, "smoothing"), decimals=12, tip=meaning("smoothing")
        )
        self.bandwidth = NumberField(
            "Bandwidth", 0.001, 1000, partial(self._set, "bandwidth"), decimals=6, tip=meaning("bandwidth")
        )
        for field in (self.smoothing, self.bandwidth):
            field.setSingleStep(0.1)
        self.rounding = tick_box(
            "Round to precision", partial(self._set, "round_to_precision"), meaning("round-to-precision")
        )
        self.weka_rounding = tick_box(
            "Exactly as Weka", partial(self._set, "weka_rounding"), meaning("weka-rounding")
        )
        self.weka_rounding.clicked.connect(remember_as_weka)
        return Disclosure(
            "Advanced",
            row(label("Prior", "small", tip=meaning("prior")), (self.prior, 1)),
            row(self.smoothing.titled(), self.bandwidth.titled()),
            column(self.rounding, self.weka_rounding, gap=2),
        )

    def _set(self, field: str, value: Any) -> None:
        self._workspace.change_options(**{field: value})

    def _explanation(self) -> str:
        options, prepared, source = self._workspace.options, self._workspace.prepared, self._workspace.source
        has_numbers = prepared is None or prepared.training.has_numbers
        has_text = prepared is not None and bool(prepared.training.worded)
        if options.is_auto:
            if has_text and prepared is not None and not prepared.training.pairable:
                return (
                    "It chooses how to read the words, and scales their evidence so that it is not too sure."
                )
            return f"It chooses {'curves' if has_numbers else 'smoothing'}, weights and pairs for you."
        if (
            source
            and teaches_classic(source.path)
            and options == opening_options(source)
            and not options.is_textbook
        ):
            return "This sample opens in Classic, Weka’s model."
        whose = "Weka’s model."
        if options.is_textbook:
            whose = f"As worked by hand{'' if options.smoothing else ': a count of 0 rules a class out'}."
        words = f"{whose} Numbers: {family_named(options.numeric).summary}."
        if not has_numbers:
            words = "" if has_text else f"{whose} With no numbers, all three agree."
        if has_text:
            words = f"{words} Text: how often each class uses each word.".strip()
        return words

    def _follow(self) -> None:
        options = self._workspace.options
        self.kind.show_options(options)
        for classic_part in (self.numeric, self.advanced):
            classic_part.setHidden(options.is_auto)
        if (
            (prepared := self._workspace.prepared)
            and prepared.training.worded
            and not prepared.training.has_numbers
        ):
            self.numeric.hide()
        self.numeric.set_index(list(FAMILIES).index(options.numeric))
        self.explanation.setText(self._explanation())
        self.prior.setCurrentIndex(list(_PRIORS).index(options.prior))
        self.prior.setToolTip(tooltip(meaning(f"prior-{options.prior}")))
        self.smoothing.show_value(options.smoothing)
        self.bandwidth.show_value(options.bandwidth)
        self.rounding.setChecked(options.round_to_precision)
        self.weka_rounding.setChecked(options.weka_rounding)

        used = chosen_settings(options)
        no_normal = None if "round_to_precision" in used else "Only the normal estimator has this option."
        disable_because(self.bandwidth, None if "bandwidth" in used else "Only the kernel has a bandwidth.")
        disable_because(self.rounding, no_normal)
        disable_because(self.weka_rounding, "Weka’s model is Classic." if options.is_textbook else None)
        changed = len(option_words(options.classic(ModelOptions.numeric))) - 1
        self.advanced.toggle.setText(f"Advanced ({changed} changed)" if changed else "Advanced")
        self._show_overrides()

    def _show_overrides(self) -> None:
        options, prepared = self._workspace.options.in_force(), self._workspace.prepared
        self._override_line.setVisible(bool(options.fixed))
        if options.fixed and prepared is not None:
            fixed = [(index, family_named(key).title.lower()) for index, key in options.overrides]
            fixed += [(index, f"weight {number(weight)}") for index, weight in options.weights]
            lines = [f"{prepared.table.attributes[index].name}: {words}" for index, words in fixed]
            self.overrides.setText(
                f"Except {lines[0] if len(lines) == 1 else counted(len(options.fixed), 'attribute')}"
            )
            self.overrides.setToolTip(tooltip("\n".join(["Chosen in Visualize:", *lines])))
