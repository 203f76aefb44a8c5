"""What the slides tell, worked out in the worker."""

from dataclasses import dataclass, replace
from functools import cached_property

from nbgui.core.arrays import Bools
from nbgui.core.bayes.model import Model
from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.bayes.usefulness import beyond_luck, most_useful_first
from nbgui.core.data.labels import spoken_labels
from nbgui.core.evaluation.runs import Run, Setup
from nbgui.core.formatting import counted, listed, quoted
from nbgui.core.insight.case import Case, SliderRange, typical_value
from nbgui.core.insight.clue import Telling, how_telling
from nbgui.core.insight.densities.estimate import Blank, Estimate
from nbgui.core.insight.densities.fit_check import Misfit, check_fit
from nbgui.core.insight.densities.suspect import badly_fitted
from nbgui.core.insight.explain import FEW, Explanation, explain
from nbgui.core.insight.rates import Rates
from nbgui.core.reports.crowds import SafeExtent, slider
from nbgui.core.reports.pictures import picture
from nbgui.core.reports.privacy import Privacy
from nbgui.core.reports.word_picture import WordPicture, word_picture
from nbgui.core.work import Progress, stage

MOST_CLUES = 3
_MOST_NAMED_CLASSES = 3
_MOST_TRIED = 20
_PRIVACY = Privacy(individuals=False)


@dataclass(frozen=True, eq=False)
class Clue:
    shown: Estimate | WordPicture
    telling: Telling
    misfit: Misfit | None = None
    rates: Rates | None = None  # What the rows say, for where the model says otherwise.


@dataclass(frozen=True, eq=False)
class SlideContent:
    setup: Setup
    model: Model  # The setup's, with the labels that an audience may read.
    ranked: list[int]  # the predictors, the most useful first
    facts: list[int]  # The best of them that name nobody: so few that the what-if has a bar for each.
    sliders: dict[int, SliderRange]  # for the facts that are numbers
    opening: Case  # Typical values, on the sliders' stops: a median in full is one row's value.
    clues: list[Clue]
    words: dict[int, Bools]  # For the facts that are free text: the words that an audience may see.
    paired: list[int]  # For Pairs: any pair that the model has joined, and then the facts that have an axis.
    bad_bells: bool  # Whether bell curves misfit most of the most useful numbers.

    @property
    def training(self) -> TrainingData:
        return self.model.training

    def for_audience(self, run: Run) -> Run:
        shown = replace(run.result, training=self.training)
        # Notices about a test file quote its cells.
        return replace(run, outcome=shown, notices=tuple(_PRIVACY.notices(run.notices)))

    @cached_property
    def what_if(self) -> Model:
        """The presented model, when it knows the facts alone."""
        table, model = self.training.table, self.model.restricted_to(self.facts)
        others = {i: replace(table.attributes[i], left_out=True) for i in self.ranked if i not in self.facts}
        training = replace(self.training, table=table.with_attributes(others))
        return replace(model, training=training).among(self.shown_classes)

    @cached_property
    def shown_classes(self) -> Bools:
        return _PRIVACY.shown_classes(self.training)

    def explained(self, case: Case, progress: Progress) -> Explanation:
        return replace(explain(self.what_if, case, progress, heeded=self.words), rule=self.setup.rule)

    @property
    def limits(self) -> str:
        """How the what-if falls short of the presented model."""
        notes = {
            f"Going by {len(self.facts)} of the {len(self.ranked):,} attributes alone.": (
                len(self.facts) < len(self.ranked)
            ),
            "Rare words, names and numbers are skipped here, so the full model’s answer can differ.": (
                not all(allowed.all() for allowed in self.words.values())
            ),
        }
        return " ".join(note for note, applies in notes.items() if applies)

    @property
    def question(self) -> str:
        training = self.training
        present = [
            label
            for label, weight in zip(training.class_labels, training.class_weights, strict=True)
            if weight
        ]
        if len(present) > _MOST_NAMED_CLASSES:
            asked = f"which of {len(present):,} classes is it?"
        else:
            asked = f"is it {listed([quoted(label, 28) for label in present], link='or')}?"
        name = training.class_attribute.name
        own = self.setup.prepared.training.class_attribute
        known = name.casefold() == "class" or own.labels != spoken_labels(own) == training.class_labels
        return asked[0].upper() + asked[1:] if known else f"{quoted(name, 28)}: {asked}"

    @property
    def material(self) -> str:
        training, table = self.training, self.training.table
        names = [quoted(table.attributes[index].name, 24) for index in self.ranked]
        means = f"from {listed(names, 3)}" if names else "with no attribute to go by"
        return (
            f"The {self.setup.options.model.label} model learns from {counted(table.row_count, 'row')} "
            f"of {quoted(table.name)} to predict {quoted(training.class_attribute.name)} {means}."
        )


def prepare_slides(setup: Setup, progress: Progress) -> SlideContent:
    setup.prepared.training.check()
    setup = replace(setup, prepared=_PRIVACY.without_rare_answers(setup.prepared, stage(progress, 0, 0.1)))
    training = setup.prepared.training
    gains = beyond_luck(training, stage(progress, 0.1, 0.4))
    ranked, attributes = most_useful_first(training, gains), training.table.attributes
    shown = [i for i in ranked[:_MOST_TRIED] if attributes[i].as_words or not _PRIVACY.hides(attributes[i])]
    table = training.table.with_attributes(
        {
            index: _PRIVACY.without_rare_names(training, index)
            for index in shown
            if not attributes[index].as_words
        }
    )
    training = _PRIVACY.with_named_classes(replace(training, table=table))
    model = replace(setup.model(stage(progress, 0.4, 0.7)), training=training)
    tally = setup.prepared.trainer.tally
    facts: dict[int, SafeExtent] = {}
    clues: list[Clue] = []
    texts: dict[int, WordPicture] = {}
    for done, index in enumerate(shown):
        if len(facts) == FEW:
            break
        progress(0.7 + 0.3 * done / len(shown))
        wanted = len(clues) < (MOST_CLUES if gains[index] > 0 else 1)
        if attributes[index].as_words:
            if words := word_picture(model, index, tally(index, setup.options), _PRIVACY):
                texts[index], facts[index] = words, SafeExtent(_PRIVACY.shown_classes(training))
                clues += [Clue(words, how_telling(model, index, gains[index]))] * wanted
            continue
        if (extent := _PRIVACY.extent(model, index)) is None:
            continue
        if _PRIVACY.may_try(training, extent):
            facts[index] = extent
        if wanted and not isinstance(
            drawn := picture(model, index, tally(index, setup.options), extent), Blank
        ):
            misfit = check_fit(model, index, tally(index, setup.options))
            misfit = _PRIVACY.misfit(training, index, misfit) if misfit else None
            clues.append(
                Clue(drawn, how_telling(model, index, gains[index]), misfit, _PRIVACY.rates(training, index))
            )
    sliders = {index: slider(attributes[index], e.slider) for index, e in facts.items() if e.slider}
    opening: dict[int, float | str] = {
        index: sliders[index].value(sliders[index].place(value)) if index in sliders else value
        for index in facts
        if (value := typical_value(attributes[index])) is not None
    }
    opening |= {index: words.example for index, words in texts.items() if words.example}
    allowed = {index: words.allowed for index, words in texts.items()}
    joined = next((pair for pair in model.pairs if set(shown).issuperset(pair)), ())
    paired = [index for index in dict.fromkeys([*joined, *facts]) if index not in texts][:FEW]
    bad_bells = badly_fitted(training, setup.options, stage(progress, 1, 1)) is not None
    return SlideContent(
        setup, model, ranked, list(facts), sliders, opening, clues, allowed, paired, bad_bells
    )
