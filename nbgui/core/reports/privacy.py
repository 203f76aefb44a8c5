"""What a report or a presentation may show of the data: by default, only what several rows share."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from msgspec import structs

from nbgui.core.arrays import Bools
from nbgui.core.bayes.description import Words
from nbgui.core.bayes.model import Model
from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.data.dataset import Attribute, Dataset, Kind
from nbgui.core.data.labels import label_rows, mostly_single, spoken_labels
from nbgui.core.formatting import counted, quoted
from nbgui.core.insight.case import slider_range
from nbgui.core.insight.densities.fit_check import Flaw, Misfit
from nbgui.core.insight.rates import Rates, observed_rates
from nbgui.core.notice import Notice
from nbgui.core.reports.crowds import CROWD, LearnedRows, SafeExtent, crowded_extent, is_lone
from nbgui.core.steps.answers import SplitAnswers, answer_title
from nbgui.core.steps.base import Step, TableStep, names
from nbgui.core.steps.checks import Finding
from nbgui.core.steps.columns import LeaveOut, MergeLabels, MergeSpellings, RenameLabels, TreatAsMissing
from nbgui.core.steps.prepare import Prepared, prepare
from nbgui.core.steps.rows import COMPARISONS, DropDuplicates, EditCell, FilterRows
from nbgui.core.steps.values import parse
from nbgui.core.work import Progress, silent

# An attribute with more labels than this is more likely a list of people or things than of categories.
MOST_CATEGORIES = 60
_PERSONAL_NAME = re.compile(
    r"(^| )((sur|first|last|full|user|nick)?names?|id|uuid|ssn|iban|passport)( |$)"
    r"|(^| )(e ?mail|(tele)?phone|address)( |$)"
    r"|^(customer|client|patient|person|employee|student|user|member|account|owner)( (no|nr|number|code))?$"
)
# Free text under such a name is all names or addresses. A column “email” may well hold whole messages.
_PERSONAL_TEXT = re.compile(r"^((sur|first|last|full|user|nick|customer|patient) ?)?names?$|(^| )address$")
_PERSONAL_LABEL = re.compile(r"\S@\S+\.\w|^([A-Za-z]:\\|\\\\|~?/[^/]+/)")  # An e-mail address or a path.
_WITHHELD = Notice("A warning about this result quotes the data, so it is left out here.", grave=True)
_QUOTING = (FilterRows, TreatAsMissing, MergeLabels, RenameLabels)


@dataclass(frozen=True)
class Privacy:
    individuals: bool  # whether the user asked for them

    def hides(self, attribute: Attribute) -> bool:
        """Whether its values could name someone."""
        if self.individuals:
            return False
        if attribute.kind is Kind.NUMERIC:
            if not _personally_named(attribute):
                return False
            values = attribute.ranking.values
            many = len(values) > min(MOST_CATEGORIES, len(attribute.values) / 2)
            return many and not (values[:1000] % 1).any()
        if attribute.kind is not Kind.NOMINAL:
            return True
        # Labels without rows count, or a filter down to one customer would make that name a category.
        count = len(attribute.labels)
        return (
            count > MOST_CATEGORIES
            or mostly_single(label_rows(attribute))
            or (count > 2 and _personally_named(attribute))
            or _holds_addresses(attribute)
        )

    def shown_labels(self, training: TrainingData, index: int) -> Bools:
        """Those of a crowd of the rows that the model learns from."""
        attribute = training.table.attributes[index].take(np.flatnonzero(training.learned_rows))
        return label_rows(attribute) >= (0 if self.individuals else CROWD)

    def shown_words(self, training: TrainingData, index: int, words: Words) -> Bools:
        """[word]: those that many different messages share, and that are no names, numbers or addresses."""
        from nbgui.core.reports.shared_words import shared_words  # It loads scipy.sparse.

        column = training.table.attributes[index]
        if self.individuals or _PERSONAL_TEXT.search(_name_in_words(column)):
            return np.full(len(words.texts), self.individuals)
        codes = np.unique(column.values[training.learned_rows & ~column.missing])
        shared = shared_words([column.labels[code] for code in codes.tolist()], words.reading.pairs)
        return np.array([word in shared for word in words.texts], dtype=bool)

    def shown_classes(self, training: TrainingData) -> Bools:
        """Those that a made-up case may be weighed for. One without rows has nobody to give away."""
        shown: Bools = self.shown_labels(training, training.target) | (training.class_weights == 0)
        return shown

    def extent(self, model: Model, index: int) -> SafeExtent | None:
        """What every figure and slider of an attribute keeps to. None if it may have neither."""
        if not self.individuals:
            return crowded_extent(model, index)
        attribute, everyone = model.training.table.attributes[index], np.ones(len(model.class_weights), bool)
        if attribute.kind.has_labels or len(attribute.ranking.values) < 2:
            return SafeExtent(everyone)
        span = slider_range(attribute)
        return SafeExtent(everyone, (span.value(0), span.value(span.places)))

    def rates(self, training: TrainingData, index: int) -> Rates | None:
        """None where there would not be two groups and two classes to compare."""
        if self.individuals:
            rates = observed_rates(training, index)
        else:
            lone = is_lone(LearnedRows.of(training, index).sums(np.zeros(0))[..., 0])
            rates = observed_rates(
                training, index, fewest=CROWD, classes=self.shown_classes(training) & ~lone
            )
        return rates if rates.named and len(rates.groups) > 1 and np.count_nonzero(rates.totals) > 1 else None

    def may_try(self, training: TrainingData, extent: SafeExtent) -> bool:
        """The answer to a case holds every class's evidence, so none of that may be withheld."""
        return bool(extent.classes[self.shown_classes(training)].all())

    def misfit(self, training: TrainingData, index: int, misfit: Misfit) -> Misfit:
        """A spike is told by its value, and one heavy row can make a spike."""
        if self.individuals or misfit.flaw is not Flaw.SPIKE:
            return misfit
        learned = LearnedRows.of(training, index)
        own = learned.classes == misfit.class_index
        _, places, rows = np.unique(learned.values[own], return_inverse=True, return_counts=True)
        if own.any() and rows[np.bincount(places, learned.weights[own]).argmax()] >= CROWD:
            return misfit
        return replace(misfit, symptom="")

    def with_named_classes(self, training: TrainingData) -> TrainingData:
        """As an audience reads them. They are numbered when most stand for one row, or are addresses."""
        classes = training.class_attribute
        single = len(classes.labels) >= 10 and mostly_single(label_rows(classes))
        labels = spoken_labels(classes)
        if not self.individuals and (single or _holds_addresses(classes)):
            labels = tuple(f"class {n + 1}" for n in range(len(labels)))
        if labels == classes.labels:
            return training
        return replace(
            training, table=training.table.with_attributes({training.target: replace(classes, labels=labels)})
        )

    def without_rare_answers(self, prepared: Prepared, progress: Progress = silent) -> Prepared:
        """The columns of a select-all question are named after their answers, so some are numbered."""
        makers, steps = prepared.lineage.makers, prepared.recipe.table_steps

        def disguised(step: TableStep) -> TableStep:
            if self.individuals or not isinstance(step, SplitAnswers):
                return step
            source = prepared.table.attributes[step.attributes[0]]
            columns = (prepared.table.attributes[index] for index, maker in makers.items() if maker is step)
            titles = tuple(
                title if _is_common_answer(source, answer, column) else answer_title(source, f"answer {at}")
                for at, (title, answer, column) in enumerate(
                    zip(step.titles, step.answers, columns, strict=True), 1
                )
            )
            return structs.replace(step, titles=titles)

        recipe = replace(prepared.recipe, table_steps=tuple(map(disguised, steps)))
        return prepared if recipe == prepared.recipe else prepare(prepared.original, recipe, progress)

    def without_rare_names(self, training: TrainingData, index: int) -> Attribute:
        """For views that draw every label: those that may not be shown are numbered."""
        attribute = training.table.attributes[index]
        if not attribute.kind.has_labels or (shown := self.shown_labels(training, index)).all():
            return attribute
        named = zip(attribute.labels, shown, np.cumsum(~shown), strict=True)
        return replace(attribute, labels=tuple(label if ok else f"rare value {n}" for label, ok, n in named))

    def steps(self, prepared: Prepared) -> list[str]:
        """The steps that took effect, in words."""
        if self.individuals:
            return [description for _, description in prepared.applied]
        # A value is judged by the rows that its step met.
        steps = prepared.recipe.steps
        last = max((at for at, step in enumerate(steps) if isinstance(step, _QUOTING)), default=0)
        table, told = prepared.original, []
        for at, (step, outcome) in enumerate(zip(steps, prepared.outcomes, strict=True)):
            if not outcome.skipped_because:
                told.append(self._without_values(step, table, prepared.table) or outcome.description)
            if at < last and isinstance(step, TableStep):
                table = (
                    step.skip(table) if outcome.skipped_because else step.apply(table, prepared.recipe.target)
                )
        return told

    def finding(self, finding: Finding, table: Dataset) -> str:
        """Its fix says what it is about. One that is not known here is told without its sentence."""
        if self.individuals:
            return finding.sentence
        name = "The data" if finding.attribute is None else quoted(table.attributes[finding.attribute].name)
        match finding.fix:
            case TreatAsMissing(attributes=(index,), values=values):
                if not self._may_quote(table.attributes[index], values):
                    return f"{name} holds values that look like slips, or like stand-ins for “not known”."
            case MergeSpellings():
                # The odd spellings are often rare ones.
                return f"{name} has labels that differ only in case or padding, and each counts separately."
            case FilterRows(attribute=index, values=values):
                if values and not self._may_quote(table.attributes[index], values):
                    return f"{counted(len(values), 'class has', 'classes have')} too few rows to learn from."
            case SplitAnswers():
                return f"{name} holds several answers in one cell, and each combination counts as a label."
            case LeaveOut() | DropDuplicates():
                pass
            case _:
                return f"{name} has something that the automatic check would change."
        return finding.sentence

    def notices(self, notices: Sequence[Notice]) -> list[Notice]:
        """Those that a reader may see, without their advice to whoever works the program."""
        shown = [replace(n, advice="") for n in notices if self.individuals or not n.quotes_cell]
        withheld = not self.individuals and any(n.grave and n.quotes_cell for n in notices)
        return shown + [_WITHHELD] * withheld

    def _without_values(self, step: Step, met: Dataset, table: Dataset) -> str | None:
        """None where the step's own description is safe. `table` has the final names."""

        def named(index: int) -> tuple[Attribute, Attribute]:
            return met.attributes[index], replace(met.attributes[index], name=table.attributes[index].name)

        def may_quote(index: int, texts: Sequence[str]) -> bool:
            return all(self._may_quote(attribute, texts) for attribute in named(index))

        match step:
            case EditCell(attribute=index):
                return f"Edit a cell of {names(table, (index,))}"
            case FilterRows(attribute=index, values=values) if values:
                limit = step.relation in COMPARISONS and not any(map(_personally_named, named(index)))
                if not (_parts_crowds(step, met) if limit else may_quote(index, values)):
                    return f"{'Keep' if step.keep else 'Drop'} rows by their {names(table, (index,))}"
            case TreatAsMissing(attributes=indices, values=values):
                if not may_quote(indices[0], values):
                    return f"Treat {counted(len(values), 'value')} as missing in {names(table, indices)}"
            case (
                MergeLabels(attributes=indices, labels=labels)
                | RenameLabels(attributes=indices, labels=labels)
            ):
                if not may_quote(indices[0], labels):
                    return f"Relabel {counted(len(labels), 'label')} in {names(table, indices)}"
        return None

    def _may_quote(self, attribute: Attribute, texts: Sequence[str]) -> bool:
        if self.hides(attribute):
            return False
        if attribute.kind.has_labels:
            common = np.flatnonzero(label_rows(attribute) >= CROWD)
            return {attribute.labels[at] for at in common} >= set(texts)
        return all(_rows_holding(attribute, text) >= CROWD for text in texts)


def _is_common_answer(source: Attribute, answer: str, ticks: Attribute) -> bool:
    personal = _personally_named(source) or _PERSONAL_LABEL.search(answer[:200])
    return not personal and int(np.count_nonzero(ticks.values > 0)) >= CROWD


def _rows_holding(attribute: Attribute, text: str) -> int:
    return int(np.count_nonzero(attribute.values == parse(text, attribute.kind)))


def _parts_crowds(step: FilterRows, table: Dataset) -> bool:
    """Whether its limit has a crowd on either side, and is not the value of a row or two."""
    attribute = table.attributes[step.attribute]
    sides = np.bincount(step.kept(table)[~attribute.missing], minlength=2)
    return bool(sides.min() >= CROWD) and not 0 < _rows_holding(attribute, step.values[0]) < CROWD


def _holds_addresses(attribute: Attribute) -> bool:
    return any(_PERSONAL_LABEL.search(label[:200]) for label in attribute.labels)


def _personally_named(attribute: Attribute) -> bool:
    return bool(_PERSONAL_NAME.search(_name_in_words(attribute)))


def _name_in_words(attribute: Attribute) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", attribute.name[:200]).strip().lower()
