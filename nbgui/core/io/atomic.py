"""Saving that either succeeds or leaves the old file whole. Every file is written through here."""

import os
import secrets
import shutil
import signal
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from nbgui.core.errors import UserError
from nbgui.core.io.guard import check_not_read

# Tells one saved version of a file from the next.
Stamp = tuple[int, int, int]

_OPEN_FILES = Path("/proc/self/fd")
_scratches: set[Path] = set()
# Windows' codes for access denied, a sharing violation and a lock violation; and the seconds between tries.
_HELD, _PAUSES = (5, 32, 33), (0.05, 0.1, 0.2, 0.4, 0.8)


class ChangedOnDisk(UserError):
    """Something else has saved the file since it was read."""


def stamp(path: Path) -> Stamp | None:
    """None if there is no such file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns


@contextmanager
def replacing(path: Path, renews: str | None = None, known: Stamp | None = None) -> Iterator[Path]:
    """Yield a scratch path. What is written there replaces `path` at the end.

    A file that was read is refused, unless it has the extension `renews`, which is for a writer that puts
    back all that such a file held. So is a file that is no longer the version `known`.
    """
    target = Path(os.path.realpath(path))  # Saving through a link keeps the link.
    named = target.with_name(f".saving-{secrets.token_hex(6)}")

    def check() -> None:
        check_not_read(path, renews=renews)
        if known and stamp(target) not in (known, None):
            raise ChangedOnDisk(f"{path.name} has been changed by another window or program.")

    _scratches.add(named)
    try:
        check()
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise OSError("it is read-only, or not a file")
        with _scratch_file(named) as scratch:
            if target.exists():
                shutil.copymode(target, scratch)
            yield scratch
            with scratch.open("rb+") as written:
                os.fsync(written.fileno())
        check()
        _put_in_place(named, target)
    except OSError as error:
        if _is_held(error):
            raise UserError(
                f"Cannot save {path.name}: another program, such as Excel or a sync program, holds it open. "
                "Close it there and save again, or choose another name."
            ) from error
        cause = "its folder does not exist" if not target.parent.is_dir() else error.strerror or error
        raise UserError(f"Cannot save {path}: {cause}. Try another name or folder.") from error
    finally:
        with suppress(OSError):
            named.unlink()
        _scratches.discard(named)


def _put_in_place(scratch: Path, target: Path) -> None:
    """Windows replaces no file that is held, and virus scanners and sync programs hold one briefly."""
    for pause in _PAUSES:
        try:
            scratch.replace(target)
            return
        except OSError as error:
            if not _is_held(error):
                raise
            time.sleep(pause)
    scratch.replace(target)


def _is_held(error: OSError) -> bool:
    return getattr(error, "winerror", None) in _HELD


def tidy_up_on(*names: str) -> None:
    """These signals still end the process, but first delete what is half saved."""

    def end(number: int, _: object) -> None:
        for scratch in tuple(_scratches):
            with suppress(OSError):
                scratch.unlink()
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    for name in names:
        if (number := getattr(signal, name, None)) and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, end)


@contextmanager
def _scratch_file(named: Path) -> Iterator[Path]:
    """Where the system allows, the file gets its name only when whole, so that even a kill leaves nothing."""
    with ExitStack() as opened:
        try:
            descriptors = os.open(_OPEN_FILES, os.O_RDONLY)
            opened.callback(os.close, descriptors)
            nameless = os.open(named.parent, os.O_TMPFILE | os.O_RDWR, 0o666)
            opened.callback(os.close, nameless)
        except (AttributeError, OSError):
            nameless = None
        if nameless is None:
            named.touch(exist_ok=False)
            yield named
        else:
            yield _OPEN_FILES / str(nameless)
            os.link(str(nameless), named, src_dir_fd=descriptors)
