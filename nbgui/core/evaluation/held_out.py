"""Predicting held-out rows: every fold's model at once, one attribute at a time."""

import numpy as np

from nbgui.core.arrays import Floats, Ints
from nbgui.core.bayes.counting import Counter, Lineup
from nbgui.core.bayes.model import BATCH_SIZE, fit_part, posterior
from nbgui.core.bayes.options import ModelOptions
from nbgui.core.bayes.prior import log_priors
from nbgui.core.bayes.task import Task
from nbgui.core.work import Progress, spread


def predict_held_out(
    task: Task, options: ModelOptions, tests: Ints, progress: Progress
) -> tuple[Floats, Floats]:
    """Probabilities [class, tested row], and the training weights [fold, class]."""
    lineup = Lineup.holding_out(task.table, task.target, tests, options.weka_rounding)
    class_weights = lineup.class_weights()
    scores = np.repeat(log_priors(class_weights, options)[:, :, None], lineup.held_out, axis=2)
    share_done = 0.0

    def weigh(index: int) -> Floats:
        return _evidence(task, options, index, lineup, lambda _: progress(share_done))

    for done, evidence in enumerate(spread(weigh, task.predictors, scores.size, progress), start=1):
        scores += evidence
        share_done = done / len(task.predictors)
    sizes = (tests >= 0).sum(axis=1)
    scores = np.hstack([fold[:, :size] for fold, size in zip(scores, sizes, strict=True)])
    return posterior(scores), class_weights


def _evidence(task: Task, options: ModelOptions, index: int, lineup: Lineup, progress: Progress) -> Floats:
    """[fold, class, held-out row]"""
    ranking = task.table.attributes[index].ranking
    counter = Counter(ranking, lineup)
    values = np.append(ranking.values, np.nan)
    evidence = np.empty((lineup.fit_count, lineup.class_count, lineup.held_out))
    # Bins and kernel boxes take up to about a hundred numbers a class, and labels one each.
    per_class = len(values) if task.table.attributes[index].labels else min(len(values), 100)
    batch = max(1, BATCH_SIZE // max(len(counter.cells.keys), lineup.class_count * per_class))
    for first in range(0, lineup.fit_count, batch):
        progress(first / lineup.fit_count)
        fits = range(first, min(first + batch, lineup.fit_count))
        part = fit_part(task, options, index, counter.tally(fits))
        codes = lineup.held(counter.codes, fits)
        if len(values) < lineup.held_out:
            per_value = part.evidence(values[None].repeat(len(fits), axis=0))
            for fit, table, line in zip(fits, per_value, codes, strict=True):
                table.take(line, axis=1, out=evidence[fit], mode="clip")
        else:
            evidence[first : fits.stop] = part.evidence(values.take(codes))
    return evidence
