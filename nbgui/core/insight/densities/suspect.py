"""Whether bell curves may be what holds a model back."""

from nbgui.core.bayes.options import ModelOptions
from nbgui.core.bayes.registry import FAMILIES, by_family
from nbgui.core.bayes.trainer import Trainer
from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.bayes.usefulness import by_usefulness
from nbgui.core.insight.densities.fit_check import check_fit
from nbgui.core.work import Progress, silent

# It is only a hint, so it must cost little however large the data.
_MOST_ROWS, _MOST_RANKED, _MOST_CHECKED = 5_000, 200, 5


def badly_fitted(training: TrainingData, options: ModelOptions, progress: Progress = silent) -> int | None:
    """If bell curves misfit most of the most useful attributes that have them, the first of those."""
    bells = by_family(training, options).get(FAMILIES["normal"], [])
    if options.is_auto or not 0 < len(bells) <= _MOST_RANKED:
        return None
    part = training.narrowed(bells).sample(_MOST_ROWS)
    checked = by_usefulness(part, progress)[:_MOST_CHECKED]
    trainer, normal = Trainer(part), FAMILIES["normal"].heeded(options)
    bad = [at for at in checked if check_fit(trainer.model(normal), at, trainer.tally(at, normal))]
    return bells[bad[0]] if 2 * len(bad) > len(checked) else None
