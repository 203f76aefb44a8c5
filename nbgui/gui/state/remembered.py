"""The model options that outlast the data, and the program."""

from PySide6.QtCore import QSettings

from nbgui.core.bayes.options import ModelOptions

_AS_WEKA = "model/exactly-as-weka"


def remember(options: ModelOptions) -> None:
    QSettings().setValue(_AS_WEKA, options.weka_rounding)


def remembered_options() -> ModelOptions:
    return ModelOptions(weka_rounding=bool(QSettings().value(_AS_WEKA, False, bool)))
