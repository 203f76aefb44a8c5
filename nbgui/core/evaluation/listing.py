"""The tested rows, one by one."""

from dataclasses import dataclass

import numpy as np

from nbgui.core.arrays import Floats, Ints
from nbgui.core.data.dataset import MISSING_CODE, Attribute, Kind
from nbgui.core.data.labels import spoken_labels
from nbgui.core.evaluation.evaluate import Result
from nbgui.core.evaluation.plan import Method
from nbgui.core.evaluation.runs import Setup
from nbgui.core.steps.matching import match_columns

MOST_IDENTIFIERS = 4
RIGHT, WRONG = 0, 1


@dataclass(frozen=True, eq=False)
class Listing:
    """Everything is [entry of the predictions]."""

    row_numbers: Ints  # in the file, from 0
    identifiers: tuple[Attribute, ...]
    outcome: Attribute
    actual: Attribute
    predicted: Attribute
    confidence: Floats  # the probability of the predicted class
    # The fold and the repeat, from 1, where there is more than one; and the weight, where rows have any.
    details: tuple[Attribute, ...]

    def in_file_order(self) -> Ints:
        return np.argsort(self.row_numbers, kind="stable")

    def mistakes(self) -> Ints:
        """The most confident first."""
        return self._most_confident_first(np.flatnonzero(self.outcome.values == WRONG))

    def in_cell(self, actual: int, predicted: int) -> Ints:
        chosen = (self.actual.values == actual) & (self.predicted.values == predicted)
        return self._most_confident_first(np.flatnonzero(chosen))

    def _most_confident_first(self, entries: Ints) -> Ints:
        return entries.take(np.lexsort((self.row_numbers.take(entries), -self.confidence.take(entries))))


def listing(setup: Setup, result: Result) -> Listing:
    predictions, labels = result.predictions, spoken_labels(result.training.class_attribute)
    rows, actual, predicted = predictions.rows, predictions.actual, predictions.predicted
    outcomes = np.where(actual < 0, MISSING_CODE, np.where(actual == predicted, RIGHT, WRONG))
    return Listing(
        result.tested.row_numbers.take(rows),
        tuple(attribute.take(rows) for attribute in _identifiers(setup, result)[:MOST_IDENTIFIERS]),
        Attribute("Answer", Kind.NOMINAL, outcomes.astype(np.int32), ("right", "wrong")),
        Attribute("Actual", Kind.NOMINAL, actual, labels),
        Attribute("Predicted", Kind.NOMINAL, predicted, labels),
        predictions.chance_of_answer,
        _details(result),
    )


def certainties(result: Result, chances: Floats) -> Floats | None:
    """Chances [entry] that are 1 only where all other classes are ruled out, if the model can do that."""
    if result.options.is_auto or result.options.smoothing:
        return None
    contested = np.count_nonzero(result.predictions.probabilities, axis=0) > 1
    return np.where(contested & (chances == 1), np.nextafter(1, 0), chances)


def _identifiers(setup: Setup, result: Result) -> list[Attribute]:
    """The columns that the model reads as words or does not use, text first."""
    training = result.training
    columns, used = training.table.attributes, {*training.pairable, training.target}
    if result.plan.method is Method.TEST_FILE and setup.test_file is not None:
        tables = setup.prepared.original, training.table, setup.test_file.dataset
        places = match_columns(*([attribute.name for attribute in table.attributes] for table in tables))
        columns, used = tables[2].attributes, {places[index] for index in used & places.keys()}
    unused = [attribute for index, attribute in enumerate(columns) if index not in used]
    return sorted(unused, key=lambda attribute: attribute.kind is not Kind.TEXT)


def _details(result: Result) -> tuple[Attribute, ...]:
    predictions, rounds = result.predictions, result.plan.rounds
    repeats, folds = np.divmod(predictions.folds, len(predictions.training_weights) // rounds)
    details = {}
    if result.tested.weights is not None:
        details["Weight"] = result.tested.weights.take(predictions.rows)
    if rounds > 1:
        details["Repeat"] = repeats + 1.0
    if result.plan.method is Method.CROSS_VALIDATION and not result.plan.leave_one_out:
        details["Fold"] = folds + 1.0
    return tuple(Attribute(name, Kind.NUMERIC, values) for name, values in details.items())
