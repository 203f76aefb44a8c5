"""A plain message on processors that the usual build of polars would crash on."""

import warnings

from nbgui.core.errors import UserError

_ADVICE = (
    "This processor is too old for the installed build of polars, which reads nbgui’s tables. "
    'Install nbgui again with the compatible build: add --with "polars[rtcompat]" to the install command.'
)


def refuse_old_processors() -> None:
    """polars only warns as it loads. This makes that a UserError, in whichever thread loads it."""
    show = warnings.showwarning

    def show_or_refuse(message: Warning | str, *where: object, **more: object) -> None:
        if str(message).startswith("Missing required CPU features"):
            raise UserError(_ADVICE)
        show(message, *where, **more)  # type: ignore[arg-type]

    warnings.filterwarnings("always", "Missing required CPU features")
    warnings.showwarning = show_or_refuse
