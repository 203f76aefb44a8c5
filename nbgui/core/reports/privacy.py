"""What a report or a presentation may show of the data: by default, only what several rows share."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from nbgui.core.arrays import Bools
from nbgui.core.bayes.task import Task
from nbgui.core.data.dataset import Attribute, Dataset, Kind
from nbgui.core.data.labels import label_rows, mostly_single, spoken_labels
from nbgui.core.formatting import counted, quoted
from nbgui.core.notice import Notice
from nbgui.core.steps.base import Step, names
from nbgui.core.steps.checks import Finding
from nbgui.core.steps.columns import MergeLabels, MergeSpellings, TreatAsMissing
from nbgui.core.steps.prepare import Prepared
from nbgui.core.steps.rows import COMPARISONS, EditCell, FilterRows
from nbgui.core.steps.values import parse

# What fewer rows than this share is an individual's.
CROWD = 3
# An attribute with more labels than this is more likely a list of people or things than of categories.
MOST_CATEGORIES = 60
_PERSONAL_NAME = re.compile(
    r"(^| )((sur|first|last|full|user|nick)?names?|id|uuid|ssn|iban|passport)( |$)"
    r"|(^| )(e ?mail|(tele)?phone|address)( |$)"
    r"|^(customer|client|patient|person|employee|student|user|member|account|owner)( (no|nr|number|code))?$"
)
_PERSONAL_LABEL = re.compile(r"\S@\S+\.\w|^([A-Za-z]:\\|\\\\|~?/[^/]+/)")  # An e-mail address or a path.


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

    def shown_labels(self, attribute: Attribute) -> Bools:
        return label_rows(attribute) >= (0 if self.individuals else CROWD)

    def with_named_classes(self, task: Task) -> Task:
        """As an audience reads them. They are numbered when most stand for one row, or are addresses."""
        classes = task.class_attribute
        single = len(classes.labels) >= 10 and mostly_single(label_rows(classes))
        labels = spoken_labels(classes)
        if not self.individuals and (single or _holds_addresses(classes)):
            labels = tuple(f"class {n + 1}" for n in range(len(labels)))
        if labels == classes.labels:
            return task
        return replace(task, table=task.table.with_attributes({task.target: replace(classes, labels=labels)}))

    def without_rare_names(self, attribute: Attribute) -> Attribute:
        """For views that draw every label: those that may not be shown are numbered."""
        if not attribute.kind.has_labels or (shown := self.shown_labels(attribute)).all():
            return attribute
        named = zip(attribute.labels, shown, np.cumsum(~shown), strict=True)
        return replace(attribute, labels=tuple(label if ok else f"rare value {n}" for label, ok, n in named))

    def steps(self, prepared: Prepared) -> list[str]:
        """The steps that took effect, in words."""
        return [
            self._without_values(step, prepared) or outcome.description
            for step, outcome in zip(prepared.recipe.steps, prepared.outcomes, strict=True)
            if outcome.skipped_because is None
        ]

    def finding(self, finding: Finding, table: Dataset) -> str:
        match finding.fix:
            case TreatAsMissing(attributes=(index,), values=values):
                if not self._may_quote(table.attributes[index], values):
                    name = quoted(table.attributes[index].name)
                    return f"{name} holds values that look like slips, or like stand-ins for “not known”."
            case MergeSpellings(attributes=(index,)) if not self.individuals:
                # The odd spellings are often rare ones.
                name = quoted(table.attributes[index].name)
                return f"{name} has labels that differ only in case or padding, and each counts separately."
            case FilterRows(attribute=index, values=values) if values:
                if not self._may_quote(table.attributes[index], values):
                    return f"{counted(len(values), 'class has', 'classes have')} too few rows to learn from."
        return finding.sentence

    def notices(self, notices: Sequence[Notice]) -> list[Notice]:
        """Those that a reader may see, without their advice to whoever works the program."""
        return [replace(n, advice="") for n in notices if self.individuals or not n.quotes_cell]

    def _without_values(self, step: Step, prepared: Prepared) -> str | None:
        """None where the step's own description is safe."""
        if self.individuals:
            return None
        before, table = prepared.original.attributes, prepared.table

        def may_quote(index: int, texts: Sequence[str]) -> bool:
            renamed = replace(before[index], name=table.attributes[index].name)
            return self._may_quote(before[index], texts) and not self.hides(renamed)

        match step:
            case EditCell(attribute=index):
                return f"Edit a cell of {names(table, (index,))}"
            case FilterRows(attribute=index, values=values) if values:
                threshold = step.relation in COMPARISONS and not _personally_named(before[index])
                if not threshold and not may_quote(index, values):
                    return f"{'Keep' if step.keep else 'Drop'} rows by their {names(table, (index,))}"
            case TreatAsMissing(attributes=indices, values=values):
                if not may_quote(indices[0], values):
                    return f"Treat {counted(len(values), 'value')} as missing in {names(table, indices)}"
            case MergeLabels(attributes=indices, labels=labels):
                if not may_quote(indices[0], labels):
                    return f"Relabel {counted(len(labels), 'label')} in {names(table, indices)}"
        return None

    def _may_quote(self, attribute: Attribute, texts: Sequence[str]) -> bool:
        if self.individuals or self.hides(attribute):
            return self.individuals
        if attribute.kind.has_labels:
            return {attribute.labels[at] for at in np.flatnonzero(self.shown_labels(attribute))} >= set(texts)
        return all((attribute.values == parse(text, attribute.kind)).sum() >= CROWD for text in texts)


def _holds_addresses(attribute: Attribute) -> bool:
    return any(_PERSONAL_LABEL.search(label[:200]) for label in attribute.labels)


def _personally_named(attribute: Attribute) -> bool:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", attribute.name[:200]).strip().lower()
    return bool(_PERSONAL_NAME.search(words))
