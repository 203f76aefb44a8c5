"""Pictures of the training data's attributes on demand, with the recent ones kept."""

from dataclasses import dataclass

from nbgui.core.bayes.description import Curves
from nbgui.core.bayes.options import ModelOptions
from nbgui.core.bayes.trainer import Trainer
from nbgui.core.bayes.training_data import NO_PREDICTORS, TrainingData
from nbgui.core.bayes.usefulness import by_usefulness
from nbgui.core.caches import Recent
from nbgui.core.errors import UserError
from nbgui.core.insight.densities.estimate import Blank, Estimate, estimate
from nbgui.core.insight.densities.fit_check import Misfit, check_fit
from nbgui.core.insight.densities.layout import AxisLayout
from nbgui.core.insight.rates import MOST_GROUPS, Rates, observed_rates
from nbgui.core.insight.remarks import term_remark
from nbgui.core.work import Progress, silent, stage

# A picture takes about 50 kB for each class.
KEPT_CURVES = 1_500
QUICKLY_RANKED_CELLS = 200_000
RATED_LABELS = 20


@dataclass(frozen=True, eq=False)
class AttributePicture:
    index: int
    estimate: Estimate
    misfit: Misfit | None
    remark: str  # on what was chosen, and on its weight
    rates: Rates | None  # for whatever has a shape to draw


class Gallery:
    """Any thread may ask."""

    def __init__(self, trainer: Trainer) -> None:
        self.trainer, self.training = trainer, trainer.training
        self.names = tuple(attribute.name for attribute in self.training.table.attributes)
        room = max(8, KEPT_CURVES // max(1, len(self.training.class_labels)))
        self._layouts: Recent[tuple[int, bool], AxisLayout | None] = Recent(room)
        self._pictures: Recent[tuple[int, ModelOptions, bool, bool], AttributePicture] = Recent(room)
        self._rates: Recent[int, Rates] = Recent(room)

    def picture(
        self,
        index: int,
        options: ModelOptions,
        whole: bool = False,
        progress: Progress = silent,
        even: bool = False,
    ) -> AttributePicture:
        """`whole` asks for an axis that takes in a long tail too, and `even` for no logarithmic one."""

        def draw() -> AttributePicture:
            model = self.trainer.model(options, stage(progress, 0, 0.6))
            tally = self.trainer.tally(index, options)
            progress(0.6)
            layout = self._layouts.make(
                (index, whole), lambda: AxisLayout.of(self.training, index, tally, whole)
            )
            shape = model.term(index).shape()
            if layout and not (whole or even) and isinstance(shape, Curves) and shape.by_rank:
                layout = layout.stretched(tally)
            progress(0.7)
            shown = estimate(model, index, tally, layout)
            progress(0.8)
            return AttributePicture(
                index,
                shown,
                check_fit(model, index, tally),
                term_remark(model, (index,)),
                None if isinstance(shown, Blank) else self._rates_of(index),
            )

        return self._pictures.make((index, self.trainer.options_for(index, options), whole, even), draw)

    def _rates_of(self, index: int) -> Rates:
        most = RATED_LABELS if self.training.table.attributes[index].kind.has_labels else MOST_GROUPS
        return self._rates.make(index, lambda: observed_rates(self.training, index, most=most))


def attribute_to_show(training: TrainingData, *wishes: int | None) -> int:
    """The first wish that is a predictor; or else the most useful, where that is quickly found."""
    training.check()
    if not training.predictors:
        raise UserError(NO_PREDICTORS)
    if (wish := next((wish for wish in wishes if wish in training.predictors), None)) is not None:
        return wish
    if len(training.predictors) * max(training.table.row_count, 2_000) > QUICKLY_RANKED_CELLS:
        return training.predictors[0]
    return by_usefulness(training)[0]
