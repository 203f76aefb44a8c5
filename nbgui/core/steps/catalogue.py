"""Every step that a project file can hold. Attributes are named in a field `attribute` or `attributes`."""

from nbgui.core.steps.answers import SplitAnswers
from nbgui.core.steps.columns import (
    LeaveOut,
    MergeLabels,
    MergeSpellings,
    Rename,
    RenameLabels,
    SetWeight,
    TreatAsMissing,
    UseAnyway,
)
from nbgui.core.steps.conversions import ChangeType, ReadAsWords, TakeDatePart
from nbgui.core.steps.learned import Discretize, GroupRare, KeepMostUseful, ReplaceMissing
from nbgui.core.steps.new_columns import NewColumn
from nbgui.core.steps.rows import DeleteRows, DropDuplicates, EditCell, FilterRows, SampleRows

AnyTableStep = (
    LeaveOut
    | Rename
    | TreatAsMissing
    | MergeLabels
    | RenameLabels
    | MergeSpellings
    | SetWeight
    | ChangeType
    | ReadAsWords
    | TakeDatePart
    | NewColumn
    | SplitAnswers
    | UseAnyway
    | FilterRows
    | SampleRows
    | DeleteRows
    | EditCell
    | DropDuplicates
)
AnyLearnedStep = Discretize | ReplaceMissing | GroupRare | KeepMostUseful
