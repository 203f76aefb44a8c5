"""Which rows each model is tested on. The same data and seed give Weka's folds."""

import math

import numpy as np

from nbgui.core.arrays import Floats, Ints
from nbgui.core.errors import UserError
from nbgui.core.evaluation.plan import Method, Plan
from nbgui.core.formatting import counted
from nbgui.core.shuffle import grouped_by_class, shuffled


def held_out_rows(classes: Ints, plan: Plan, repeat: int = 0, weights: Floats | None = None) -> Ints:
    """[fold, place]: row indices in test order, padded with -1. A fold trains on all other rows."""
    if weights is not None and not weights.all():
        rows = np.flatnonzero(weights)  # A row of weight 0 is no row, so it does not move the others' folds.
        return np.append(rows, -1).take(held_out_rows(classes.take(rows), plan, repeat))
    count = len(classes)
    if plan.method is Method.SPLIT:
        training = math.floor(count * plan.percent / 100 + 0.5)
        if not 0 < training < count:
            side = "test on" if training else "train on"
            raise UserError(f"A {plan.percent:g}% split of {counted(count, 'row')} leaves no row to {side}.")
        return (shuffled(count, plan.seed) if plan.shuffle else np.arange(count))[None, training:]
    folds = count if plan.leave_one_out else plan.folds
    if folds > count:
        raise UserError(
            f"{folds:,} folds need at least as many rows, and there are {count:,}. Use fewer folds."
        )
    order = grouped_by_class(shuffled(count, plan.seed + repeat), classes)
    return np.append(order, np.full(-count % folds, -1)).reshape(-1, folds).T.copy()
