"""The line above the plot: this attribute's estimator, its slider, and the switches."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from nbgui.core.bayes.family import Family
from nbgui.core.bayes.options import ModelOptions
from nbgui.core.bayes.registry import FAMILIES, family_of
from nbgui.core.errors import UserError
from nbgui.core.glossary import meaning
from nbgui.core.insight.densities.estimate import Density, Wording
from nbgui.gui.plots.density_scene import DensityScene, Form, Switches
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.widgets.controls import (
    Segmented,
    Slider,
    add_clear_button,
    disable_because,
    menu_button,
    menu_tick,
    named,
)
from nbgui.gui.widgets.layout import STRETCH, holder, row
from nbgui.gui.widgets.number_field import NumberField
from nbgui.gui.widgets.text import ElidedLabel, label, text_width, tooltip

CUT_BY_A_STEP = (
    "A Discretize step in Preprocess cuts this attribute, and its cuts hold whatever the estimator."
)

_SWITCHES = {
    "kernels": ("Kernels", "single-kernels"),
    "data": ("Data", "show-data"),
    "compare": ("Compare estimators", "compare-estimators"),
    "prior": ("× Prior", "scale-by-prior"),
    "log": ("Log scale", "log-scale"),
}
_FORMS = {
    Form.RIDGES: ("Ridges", "ridges"),
    Form.OVERLAY: ("Overlay", "overlay"),
    Form.RATES: ("Rates", "observed-rates"),
}


class DensityControls(QWidget):
    switched = Signal(str, object)  # A field of Switches, and its new value.

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._index, self._families = workspace, 0, list(FAMILIES.values())
        self.title = ElidedLabel(role="title")
        self.title.setMaximumWidth(320)
        self.estimator = Segmented(
            "This attribute's estimator",
            ["Auto", *(family.title for family in self._families)],
            [
                f"{meaning(key)}\nFor this attribute, here and in Classify."
                for key in ("auto-estimator", *(family.glossary for family in self._families))
            ],
        )
        shared = "\nOne setting for all attributes, here and in Classify."
        self.bandwidth = Slider(
            "Bandwidth", 0.1, 10, 1, log=True, steps=120, tip=meaning("bandwidth") + shared
        )
        self.smoothing = Slider("Smoothing", 0, 10, 1, steps=100, tip=meaning("smoothing") + shared)
        self.show_menu = menu_button("Show", "What the picture shows, and on which scale")
        self.ticks = {
            field: menu_tick(self.show_menu.menu(), text, getattr(Switches(), field))
            for field, (text, _) in _SWITCHES.items()
        }
        for field, tick in self.ticks.items():
            tick.toggled.connect(partial(self.switched.emit, field))
        titles, terms = zip(*_FORMS.values(), strict=True)
        self.form = Segmented("The picture", titles, list(map(meaning, terms)))
        self.form.changed.connect(lambda place: self.switched.emit("form", list(_FORMS)[place]))
        self.weight = NumberField(
            "Weight", tip=f"{meaning('learned-weight')}\nType one to fix it; empty, it is learned."
        )
        self.weight.lineEdit().setPlaceholderText("learned")
        add_clear_button(self.weight.lineEdit())
        self.weight.lineEdit().textEdited.connect(lambda text: None if text else self._fix_weight(None))
        self.weight.setFixedWidth(text_width("learned") + 44)
        self.weight.entered.connect(self._fix_weight)
        self._weighing = holder(row(label("Weight", "muted"), self.weight))
        for slider in (self.bandwidth, self.smoothing):
            slider.setMaximumWidth(320)
            slider.hide()
        settings = self.estimator, 4, self._weighing, (self.bandwidth, 8), (self.smoothing, 8)
        self.setLayout(row(*settings, STRETCH, self.show_menu))
        self.estimator.changed.connect(lambda place: self.use_here([None, *self._families][place]))
        self.bandwidth.changed.connect(lambda value: self._set(bandwidth=value))
        self.smoothing.changed.connect(lambda value: self._set(smoothing=round(value, 6)))

    def follow(self, index: int, scene: DensityScene) -> None:
        training, options, self._index = self._workspace.training, self._workspace.options, index
        family, numeric = family_of(training, options, index), training.is_numeric(index)
        labelled = training.table.attributes[index].kind.has_labels
        self._follow_form(scene)
        self.estimator.setVisible(not labelled)
        self.estimator.buttons[0].setHidden(not options.is_auto)
        if not labelled:
            left_to_auto = numeric and options.left_to_auto(index)
            self.estimator.set_index(0 if left_to_auto else 1 + self._families.index(family))
        for part in (self.estimator, *self.estimator.buttons):
            disable_because(part, None if numeric else CUT_BY_A_STEP)
        self._weighing.setVisible(options.is_auto)
        self.weight.show_value(dict(options.weights).get(index))
        self.bandwidth.set_value(options.bandwidth)
        self.smoothing.set_value(options.smoothing)
        self.bandwidth.setVisible("bandwidth" in family.settings and not options.is_auto)
        self.smoothing.setVisible("smoothing" in family.settings and not options.is_auto)
        shown = scene.estimate
        self.show_menu.setHidden(isinstance(shown, Wording))
        self._offer(
            "kernels", isinstance(shown, Density) and shown.kernels is not None, scene.kernels_hidden_because
        )
        self._offer("data")
        self._offer("compare", not labelled, None if numeric else CUT_BY_A_STEP)
        self._offer("prior")
        self._offer("log", not (labelled and scene.ridged))

    def _offer(self, field: str, applies: bool = True, obstacle: str | None = None) -> None:
        tick = self.ticks[field]
        tick.setVisible(applies)
        tick.setEnabled(not obstacle)
        tick.setToolTip(tooltip(obstacle or meaning(_SWITCHES[field][1])))

    def _follow_form(self, scene: DensityScene) -> None:
        """A few classes are always overlaid, so the model then has one picture."""
        ridges, overlay, _ = self.form.buttons
        title, term = _FORMS[Form.RIDGES] if scene.crowded else ("Model", "overlay")
        named(ridges, title, meaning(term)).setText(title)
        overlay.setVisible(scene.crowded)
        form = scene.switches.form
        self.form.set_index(list(_FORMS).index(form) if scene.crowded or form is Form.RATES else 0)
        self.form.setVisible(scene.rates is not None)

    def use_here(self, family: Family | None) -> None:
        """None leaves the choice to Auto."""
        options, key = self._workspace.options, family.key if family else None
        own = options.overriding(self._index, None if key == options.numeric and not options.is_auto else key)
        self._fix(own, "Choose an attribute’s estimator")

    def _fix_weight(self, weight: float | None) -> None:
        try:
            self._fix(self._workspace.options.weighing(self._index, weight), "Fix an attribute’s weight")
        except UserError as error:
            self.weight.refuse(str(error))

    def use_everywhere(self, family: Family) -> None:
        self._set(numeric=family.key, overrides=())
        self._workspace.notice.emit(
            f"All numbers now use {family.title}. Run it in Classify to see if it helps."
        )

    def _fix(self, options: ModelOptions, text: str) -> None:
        self._workspace.focus.select_attribute(self._index)
        self._workspace.fix(options, text)

    def _set(self, **changes: object) -> None:
        self._workspace.focus.select_attribute(self._index)
        self._workspace.change_options(**changes)
