"""Whether bell curves may be what holds a model back."""

from nbgui.core.bayes.options import ModelOptions
from nbgui.core.bayes.registry import FAMILIES, by_family
from nbgui.core.bayes.trainer import Trainer
from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.bayes.usefulness import by_usefulness
from nbgui.core.insight.densities.fit_check import Misfit, check_fit
from nbgui.core.work import Progress, silent

# It is only a hint, so it must cost little however large the data.
_MOST_ROWS, _MOST_RANKED, _MOST_CHECKED = 5_000, 200, 5


def bell_misfits(
    training: TrainingData, options: ModelOptions, most: int, progress: Progress = silent
) -> dict[int, Misfit | None]:
    """For the most useful attributes that have bell curves, the most useful first."""
    bells = by_family(training, options).get(FAMILIES["normal"], [])
    if options.is_auto or not 0 < len(bells) <= _MOST_RANKED:
        return {}
    part = training.narrowed(bells).sample(_MOST_ROWS)
    trainer, normal = Trainer(part), FAMILIES["normal"].heeded(options)
    return {
        bells[at]: check_fit(trainer.model(normal), at, trainer.tally(at, normal))
        for at in by_usefulness(part, progress)[:most]
    }


def badly_fitted(training: TrainingData, options: ModelOptions, progress: Progress = silent) -> int | None:
    """If bell curves misfit most of the most useful attributes that have them, the first of those."""
    checked = bell_misfits(training, options, _MOST_CHECKED, progress)
    bad = [index for index, misfit in checked.items() if misfit]
    return bad[0] if 2 * len(bad) > len(checked) else None
