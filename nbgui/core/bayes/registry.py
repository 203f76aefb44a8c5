"""The families of estimators. Whatever is listed here is on offer in the window and on the command line."""

from nbgui.core.bayes.estimators.kernel import KERNEL
from nbgui.core.bayes.estimators.nominal import DISCRETIZE, LABELS
from nbgui.core.bayes.estimators.normal import NORMAL
from nbgui.core.bayes.family import Family, WordsFamily
from nbgui.core.bayes.options import ModelOptions
from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.errors import UserError
from nbgui.core.formatting import quoted

# For numbers.
FAMILIES = {family.key: family for family in (NORMAL, KERNEL, DISCRETIZE)}
WORDS = WordsFamily(
    "words", "Words", "the words that they hold", LABELS.estimator, ("smoothing",), glossary="words"
)


def family_named(key: str) -> Family:
    if key not in FAMILIES:
        raise UserError(f"There is no estimator {quoted(key)} in this version of nbgui.")
    return FAMILIES[key]


def family_of(training: TrainingData, options: ModelOptions, index: int) -> Family:
    if training.is_numeric(index):
        return family_named(options.estimator_for(index))
    if training.table.attributes[index].as_words:
        return WORDS
    return DISCRETIZE if training.treatment(index).cut else LABELS


def by_family(training: TrainingData, options: ModelOptions) -> dict[Family, list[int]]:
    """The predictors that each family in use takes."""
    found: dict[Family, list[int]] = {}
    for index in training.predictors:
        found.setdefault(family_of(training, options, index), []).append(index)
    return found


def chosen_settings(options: ModelOptions) -> set[str]:
    """The settings that the families chosen for numbers heed."""
    keys = {options.numeric, *(key for _, key in options.overrides)}
    return {setting for key in keys for setting in family_named(key).settings}
