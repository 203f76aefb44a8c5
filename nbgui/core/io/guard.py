"""The files that the work stands on, which nothing may be saved over."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from weakref import WeakSet

from nbgui.core.errors import UserError


class Guard:
    """Protects its `paths` from every save in this process. A window has one, and so has a command."""

    def __init__(self, paths: Iterable[Path] = ()) -> None:
        self.paths = tuple(paths)
        _guards.add(self)


_guards: WeakSet[Guard] = WeakSet()


def is_read(path: Path, *also: Path | None, renews: str | None = None) -> bool:
    """Whether it is a guarded file or one of `also`, by any name. Files ending in `renews` do not count."""
    for other in (*also, *(guarded for guard in tuple(_guards) for guarded in guard.paths)):
        with suppress(OSError):
            if other and other.suffix.lower() != renews and path.samefile(other):
                return True
    return False


def check_not_read(path: Path, *also: Path | None, renews: str | None = None) -> None:
    """What is written holds less than what was read: no other sheet, no title, no note."""
    if is_read(path, *also, renews=renews):
        raise UserError(f"Saving there would replace {path.name}, which was read. Choose another name.")
