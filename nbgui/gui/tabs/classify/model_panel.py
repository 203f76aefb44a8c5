"""The model's options."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QSizePolicy, QWidget

from nbgui.core.bayes.options import Prior
from nbgui.core.bayes.registry import FAMILIES, chosen_settings, family_named
from nbgui.core.formatting import counted
from nbgui.core.glossary import meaning
from nbgui.core.reports.naming import option_words
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.widgets.controls import Disclosure, Segmented, button, combo, disable_because, tick_box
from nbgui.gui.widgets.layout import column, holder, row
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
        self.numeric = Segmented(
            "Estimator for numbers",
            [family.title for family in FAMILIES.values()],
            [meaning(family.glossary) for family in FAMILIES.values()],
        )
        self.numeric.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.numeric.changed.connect(lambda index: self._set("numeric", list(FAMILIES)[index]))
        self.explanation = ElidedLabel(role="small")
        self.overrides = ElidedLabel()
        self.clear_overrides = button(
            "Clear", partial(self._set, "overrides", ()), kind="link", tip="Use one estimator for all numbers"
        )
        self._override_line = holder(row((self.overrides, 1), self.clear_overrides, gap=0))
        self.advanced = self._advanced()
        title = label("Model", "heading", tip=f"The estimator for numbers. {meaning('estimator')}")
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
        self.weka_rounding.clicked.connect(self._workspace.remember_options)
        return Disclosure(
            "Advanced",
            row(label("Prior", "small", tip=meaning("prior")), (self.prior, 1)),
            row(self.smoothing.titled(), self.bandwidth.titled()),
            column(self.rounding, self.weka_rounding, gap=2),
        )

    def _set(self, field: str, value: Any) -> None:
        self._workspace.change_options(**{field: value})

    def _follow(self) -> None:
        options, prepared = self._workspace.options, self._workspace.prepared
        self.numeric.set_index(list(FAMILIES).index(options.numeric))
        matters = prepared is None or prepared.training.has_numbers
        summary = f"Numbers: {family_named(options.numeric).summary}."
        self.explanation.setText(summary if matters else "No numbers to model, so all agree.")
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
        changed = len(option_words(options)) - 1 - bool(options.overrides)
        self.advanced.toggle.setText(f"Advanced ({changed} changed)" if changed else "Advanced")
        self._show_overrides()

    def _show_overrides(self) -> None:
        overrides, prepared = self._workspace.options.overrides, self._workspace.prepared
        self._override_line.setVisible(bool(overrides))
        if overrides and prepared is not None:
            lines = [f"{prepared.table.attributes[index].name}: {numeric}" for index, numeric in overrides]
            self.overrides.setText(
                f"Except {lines[0] if len(lines) == 1 else counted(len(lines), 'attribute')}"
            )
            self.overrides.setToolTip(tooltip("\n".join(["Chosen in Visualize:", *lines])))
