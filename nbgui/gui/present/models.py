"""The models that a speaker can switch between, and their names."""

from dataclasses import replace

from nbgui.core.bayes.options import TEXTBOOK, ModelKind, ModelOptions
from nbgui.core.bayes.registry import FAMILIES, family_named
from nbgui.core.reports.naming import option_words


def on_offer(own: ModelOptions, has_numbers: bool) -> list[ModelOptions]:
    """The speaker's own is always among them."""
    plain = replace(own, overrides=(), weights=())
    auto, classic, textbook = map(plain.of_kind, ModelKind)
    classics = [classic.classic(key) for key in FAMILIES] if has_numbers else [classic]
    offered = [auto, *classics, textbook]
    return offered if own in offered else [own, *offered]


def model_words(options: ModelOptions, has_numbers: bool) -> list[str]:
    """Its name, and then whatever differs from the usual."""
    name = options.model.label
    if (
        has_numbers
        and not options.is_auto
        and not (options.is_textbook and options.numeric == TEXTBOOK.numeric)
    ):
        name += f": {family_named(options.numeric).title}"
    return [name, *option_words(options)[1:]]
