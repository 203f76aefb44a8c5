"""The classic model of a text column, for all folds at once."""

import numpy as np
from scipy import sparse

from nbgui.core.arrays import Floats, Ints, all_others
from nbgui.core.bayes.counting import Folds, renumber
from nbgui.core.bayes.text.term import LEAST_SMOOTHING, by_class, raised_by
from nbgui.core.data.dataset import Attribute
from nbgui.core.work import Progress, stage

# Classes are taken a few at a time, so that no more counts than this are held at once.
_MOST_COUNTS = 20_000_000


def held_out_words(column: Attribute, folds: Folds, smoothing: float, progress: Progress) -> Floats:
    """Log likelihoods [fold, class, held-out row]. Each fold has the vocabulary of its training rows."""
    bag = column.corpus(stage(progress, 0, 0.5)).bag(False, stage(progress, 0.5, 0.7))
    smoothing = max(smoothing, LEAST_SMOOTHING)
    width, tested = len(bag.keys), folds.fit_count * folds.held_out
    lines = bag.counts[folds.arranged(column.values[None])[0]]
    if not lines.nnz or not tested:
        return np.zeros((folds.fit_count, folds.class_count, folds.held_out))
    # The rows that are never tested are one more fold. Each fold's words get columns of their own.
    fold_of = np.minimum(np.arange(lines.shape[0]) // folds.held_out, folds.fit_count)
    cells = np.repeat(fold_of * width, np.diff(lines.indptr))
    cells += lines.indices
    keys, cells = renumber(cells, np.array([(folds.fit_count + 1) * width - 1]))
    lines = sparse.csr_array((lines.data.astype(float), cells, lines.indptr), (len(fold_of), len(keys)))
    weights = np.where(folds.classes >= 0, 1.0 if folds.weights is None else folds.weights, 0.0)
    classes = by_class(folds.classes.clip(0), weights, folds.class_count).T.tocsr()
    own = (classes @ lines).T.tocsr()

    fold, word = np.divmod(keys, width)
    held = np.diff(own.indptr) > 0
    holders = np.bincount(word, held, width)
    known = holders[word] > held
    sizes = np.count_nonzero(holders) - np.bincount(fold, held & ~known)
    totals = all_others((_grouping(fold) @ own).toarray())
    floors = -np.log(totals / smoothing + np.maximum(sizes, 1)[:, None])
    logs = floors[fold_of] * (lines @ known.astype(float))[:, None]
    step = max(1, _MOST_COUNTS // len(keys))
    for first in range(0, folds.class_count, step):
        progress(0.8 + 0.2 * first / folds.class_count)
        others = _in_other_folds(fold, word, own[:, first : first + step])
        logs[:, first : first + step] += (lines @ raised_by(others, smoothing)).toarray()
    return np.asarray(logs[:tested].reshape(folds.fit_count, folds.held_out, -1).swapaxes(1, 2))


def _in_other_folds(fold: Ints, word: Ints, own: sparse.csr_array) -> sparse.csr_array:
    """For each line of counts, the same word's in all other folds.

    Folds are joined two by two, since taking a fold from the total would leave traces of heavy rows.
    """
    if not fold.any():
        return own * 0
    width = word.max() + 1
    keys, parents = renumber(fold // 2 * width + word, np.array([(fold.max() // 2 + 1) * width - 1]))
    join = _grouping(parents, len(keys))
    partners = join.T.tocsr() @ join - sparse.eye_array(len(fold), format="csr")
    return sparse.csr_array(
        _in_other_folds(keys // width, keys % width, join @ own)[parents] + partners @ own
    )


def _grouping(groups: Ints, count: int = 0) -> sparse.csr_array:
    """[group, line], which adds up each group's lines."""
    return by_class(groups, np.ones(len(groups)), count or int(groups.max()) + 1).T.tocsr()
