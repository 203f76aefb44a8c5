"""What in the data changes the meaning of a run's figure."""

from collections.abc import Sequence

from nbgui.core.bayes.options import ModelOptions
from nbgui.core.bayes.registry import by_family
from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.evaluation.hand_picking import hand_picked
from nbgui.core.formatting import listed, quoted
from nbgui.core.notice import Notice
from nbgui.core.steps.checks import giveaways, swallowing
from nbgui.core.work import Progress, silent, stage


def doubts(
    training: TrainingData, models: Sequence[ModelOptions], progress: Progress = silent, own_rows: bool = True
) -> tuple[Notice, ...]:
    """`models` are those that the run tests, on the training data's `own_rows` or on another file."""
    attributes = training.table.attributes
    used = [index for index in training.predictors if attributes[index].weight > 0]

    def said(indices: list[int], of_one: str, of_several: str) -> str:
        names = listed([quoted(attributes[index].name) for index in indices])
        return f"{names} {of_several if indices[1:] else of_one}"

    each_rounded = [_rounded(training, model) for model in models]
    rounded = sorted(set().union(*each_rounded).intersection(used))
    swallowed = swallowing.swallowed(training, rounded, stage(progress, 0, 0.5))
    # What no model gets to see cannot flatter the figure.
    unseen = set(swallowed).intersection(*each_rounded)
    notices = []
    if found := giveaways.giveaways(training, [i for i in used if i not in unseen], stage(progress, 0.5, 1)):
        advice = f"If not, leave {'them' if found[1:] else 'it'} out and test again."
        notices.append(Notice(said(found, giveaways.OF_ONE, giveaways.OF_SEVERAL), advice, grave=True))
    if own_rows and (picked := hand_picked(training, stage(progress, 1, 1))):
        notices.append(picked.notice())
    if swallowed:
        fact = said(swallowed, swallowing.OF_ONE, swallowing.OF_SEVERAL)
        advice = "The Auto model avoids that."
        notices.append(Notice(fact, advice, "--model auto", grave=True))
    return tuple(notices)


def _rounded(training: TrainingData, options: ModelOptions) -> set[int]:
    """The attributes that the model rounds to their precision."""
    return {
        index
        for family, indices in by_family(training, options).items()
        if family.rounds and (options.round_to_precision or "round_to_precision" not in family.settings)
        for index in indices
        if not options.left_to_auto(index)
    }
