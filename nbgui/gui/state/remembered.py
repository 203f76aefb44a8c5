"""The model options that outlast the data, and the program."""

from PySide6.QtCore import QSettings

from nbgui.core.bayes.options import ModelKind, ModelOptions
from nbgui.core.io.source import Source
from nbgui.core.samples import teaches_classic

_KIND, _AS_WEKA = "model/kind", "model/exactly-as-weka"


def remember_model(kind: ModelKind) -> None:
    QSettings().setValue(_KIND, kind.value)


def remember_as_weka(wanted: bool) -> None:
    QSettings().setValue(_AS_WEKA, wanted)


def as_weka() -> bool:
    return bool(QSettings().value(_AS_WEKA, False, bool))


def opening_options(source: Source) -> ModelOptions:
    kind = next((kind for kind in ModelKind if kind == QSettings().value(_KIND)), ModelKind.AUTO)
    if kind is ModelKind.AUTO and teaches_classic(source.path):
        kind = ModelKind.CLASSIC
    return ModelOptions(weka_rounding=as_weka()).of_kind(kind)
