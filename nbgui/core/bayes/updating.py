"""A model in the form that takes in rows fastest."""

from dataclasses import replace

from nbgui.core.bayes.blocks import tally_blocks
from nbgui.core.bayes.counting import Folds, RowCounter, ranking_of
from nbgui.core.bayes.model import Model
from nbgui.core.bayes.registry import by_family, family_of
from nbgui.core.bayes.term import Columns, Term
from nbgui.core.caches import OnDemand


def quick_to_update(model: Model) -> Model:
    """A classic model gets a term for each block of attributes, and then has nothing to show."""
    if model.options.is_auto:
        return model
    training, options = model.training, model.options
    rows = Folds.whole(training, options.weka_rounding)

    def fit(block: Columns) -> Term:
        if len(block) == 1:
            return model.terms[block]
        tally = RowCounter(ranking_of([training.table.attributes[index] for index in block]), rows).tally()
        return family_of(training, options, block[0]).fit(training, options, block[0], tally)

    families = by_family(training, options).values()
    keys = [tuple(block) for indices in families for block in tally_blocks(training, indices, 1)]
    return replace(model, terms=OnDemand(keys, fit))
