"""Training: the one model of the training data that all views share, and the models of its folds."""

from collections.abc import Iterator
from threading import Lock

import numpy as np

from nbgui.core.arrays import Bools, Floats, Ints
from nbgui.core.bayes.auto.training import auto_model, held_out_scores, seconds_for
from nbgui.core.bayes.classic import ClassicTerms, held_out_evidence
from nbgui.core.bayes.counting import Folds
from nbgui.core.bayes.model import Model
from nbgui.core.bayes.options import ModelOptions
from nbgui.core.bayes.prior import log_priors
from nbgui.core.bayes.registry import family_of
from nbgui.core.bayes.scoring import add_up, posterior
from nbgui.core.bayes.selection import by_folds, kept_in_folds, of_each_fold, ranking_seconds
from nbgui.core.bayes.tally import Tally
from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.caches import OnDemand, Recent
from nbgui.core.work import Progress, silent, stage

KEPT_MODELS = 4


class Trainer:
    """Keeps what it has fitted to all rows of the training data. Any thread may ask."""

    def __init__(self, training: TrainingData) -> None:
        self.training = training
        self._classic = ClassicTerms(training)
        self._models: Recent[ModelOptions, Model] = Recent(KEPT_MODELS)
        self._auto: Recent[ModelOptions, Model] = Recent(KEPT_MODELS)
        self._fitting = Lock()

    def model(self, options: ModelOptions, progress: Progress = silent) -> Model:
        classic, training, options = self._classic, self.training, options.in_force()
        if not options.is_auto:
            terms = OnDemand(training.single_columns, lambda columns: classic.term(columns[0], options))
            return self._models.make(options, lambda: Model(training, options, training.class_weights, terms))
        # Views that ask at the same time wait for one fit.
        while not self._fitting.acquire(timeout=0.02):
            progress(0.0)
        try:
            rows = np.arange(training.table.row_count)
            return self._auto.make(options, lambda: auto_model(training, options, rows, progress))
        finally:
            self._fitting.release()

    def tally(self, index: int, options: ModelOptions) -> Tally:
        return self._classic.tally(index, options.in_force().weka_rounding)

    def options_for(self, index: int, options: ModelOptions) -> ModelOptions:
        """Only the options that an attribute's term depends on."""
        if options.is_auto:
            return options.in_force()
        return family_of(self.training, options, index).heeded(options)


def train(training: TrainingData, options: ModelOptions, progress: Progress = silent) -> Model:
    """A model that nobody shares. TrainingData.check says whether it makes sense."""
    return Trainer(training).model(options, progress)


def fit_seconds(training: TrainingData, options: ModelOptions) -> float:
    """Roughly how long each further fold takes. Classic fits them all at once."""
    fitting = seconds_for(training) if options.is_auto else 0.0
    return fitting + (ranking_seconds(training) if training.chooses else 0.0)


def predict_held_out(
    training: TrainingData, options: ModelOptions, tests: Ints, progress: Progress
) -> tuple[Floats, Floats]:
    """Probabilities [class, tested row] for each line of `tests`, and the training weights [fold, class]."""
    folds = Folds.holding_out(training, tests, options.weka_rounding)
    class_weights = folds.class_weights
    kept = None
    if training.chooses:
        kept, progress = kept_in_folds(training, tests, stage(progress, 0, 0.5)), stage(progress, 0.5, 1)
    if options.is_auto:
        each = [training] * len(tests) if kept is None else of_each_fold(training, kept)
        return posterior(np.hstack(list(held_out_scores(each, options, tests, progress)))), class_weights
    if kept is None:
        evidence = held_out_evidence(training, options, folds, progress)
    else:
        evidence = _evidence_of_kept(training, options, folds, kept, progress)
    scores = add_up(
        log_priors(class_weights, options)[:, :, None], evidence, (*class_weights.shape, folds.held_out)
    )
    sizes = (tests >= 0).sum(axis=1)
    scores = np.hstack([fold[:, :size] for fold, size in zip(scores, sizes, strict=True)])
    return posterior(scores), class_weights


def _evidence_of_kept(
    training: TrainingData, options: ModelOptions, folds: Folds, kept: Bools, progress: Progress
) -> Iterator[Floats]:
    """An attribute says nothing in the folds that have not kept it."""
    groups = list(by_folds(training, kept))
    for done, (part, keeping) in enumerate(groups):
        own = stage(progress, done / len(groups), (done + 1) / len(groups))
        for evidence in held_out_evidence(part, options, folds, own):
            yield np.where(keeping[:, None, None], evidence, 0.0)
