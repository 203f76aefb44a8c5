"""The model options that outlast the data, and the program."""

from PySide6.QtCore import QSettings

from nbgui.core.bayes.options import ModelKind, ModelOptions
from nbgui.core.io.source import Source
from nbgui.core.samples import teaches_classic

_CLASSIC, _AS_WEKA = "model/classic", "model/exactly-as-weka"


def remember_model(kind: ModelKind) -> None:
    QSettings().setValue(_CLASSIC, kind is ModelKind.CLASSIC)


def remember_as_weka(as_weka: bool) -> None:
    QSettings().setValue(_AS_WEKA, as_weka)


def opening_options(source: Source) -> ModelOptions:
    classic, as_weka = (bool(QSettings().value(key, False, bool)) for key in (_CLASSIC, _AS_WEKA))
    kind = ModelKind.CLASSIC if classic or teaches_classic(source.path) else ModelKind.AUTO
    return ModelOptions(weka_rounding=as_weka, model=kind)
