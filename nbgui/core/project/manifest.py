"""What project.json holds. docs/projects.md describes it; any change to it is a new VERSION."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from nbgui.core.bayes.decision import LIKELIEST, Rule
from nbgui.core.bayes.options import ModelOptions
from nbgui.core.clock import Clock
from nbgui.core.data.dataset import Kind
from nbgui.core.evaluation.compare import Role
from nbgui.core.evaluation.measures import Measure
from nbgui.core.evaluation.plan import Plan
from nbgui.core.foreword import NO_FOREWORD, Foreword
from nbgui.core.io.source import ReadOptions
from nbgui.core.limits import HEAVIEST
from nbgui.core.notice import Notice
from nbgui.core.steps.catalogue import AnyLearnedStep, AnyTableStep

VERSION = 2
MANIFEST_NAME = "project.json"

Index = Annotated[int, Meta(ge=0)]
# The name of another member of the archive.
Member = str


class Header(Struct):
    format: Literal["nbgui project"]
    version: Annotated[int, Meta(ge=1)]


class StoredColumn(Struct):
    name: str
    kind: Kind
    values: Member
    labels: Member | None
    weight: Annotated[float, Meta(ge=0, le=HEAVIEST)]
    date_format: str | None
    left_out: bool
    as_words: bool = False
    unit: str = ""
    clock: Clock | None = None
    zones: Member | None = None


class StoredTable(Struct):
    name: str
    description: str
    rows: Index
    columns: Annotated[list[StoredColumn], Meta(min_length=1)]
    weights: Member | None
    origins: Member | None


class StoredSource(Struct):
    table: Index
    target: Index
    file_name: str | None
    summary: str
    notices: tuple[Notice, ...]
    options: ReadOptions
    target_declared: bool = True


class StoredSetup(Struct):
    source: Index
    target: Index
    table_steps: tuple[AnyTableStep, ...]
    learned_steps: tuple[AnyLearnedStep, ...]
    options: ModelOptions
    plan: Plan
    test_file: Index | None
    rule: Rule = LIKELIEST


class StoredResult(Struct, tag="result"):
    test_table: Index | None
    rows: Member
    folds: Member
    probabilities: Member
    training_weights: Member


class StoredEntry(Struct):
    role: Role
    key: str
    name: str
    note: str
    rows: Annotated[float, Meta(ge=0)]
    overall: Member
    repeats: Member
    folds: Member
    tested: Member


class StoredComparison(Struct, tag="comparison"):
    entries: Annotated[list[StoredEntry], Meta(min_length=2)]
    class_weights: Member
    cross_validated: bool


class StoredAccuracies(Struct, tag="accuracies"):
    """A comparison of format 1, which knew no other measure. It is saved again as a StoredComparison."""

    names: Annotated[list[str], Meta(min_length=2)]
    repeats: Annotated[int, Meta(ge=1)]
    right: Member
    tested: Member


class StoredRun(Struct):
    name: str
    notices: tuple[Notice, ...]
    setup: StoredSetup
    outcome: StoredResult | StoredComparison | StoredAccuracies


class Manifest(Header):
    tables: list[StoredTable]
    sources: list[StoredSource]
    setup: StoredSetup
    runs: list[StoredRun]
    current_run: Index | None
    foreword: Foreword = NO_FOREWORD
    measure: Measure = Measure.ACCURACY
