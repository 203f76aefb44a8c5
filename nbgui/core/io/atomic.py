"""Saving that either succeeds or leaves the old file whole."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from nbgui.core.errors import UserError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path with the same extension. What is written there replaces `path` at the end."""
    target = Path(os.path.realpath(path))  # Saving through a link keeps the link.
    scratch = target.with_name(f".saving-{secrets.token_hex(6)}{path.suffix}")
    try:
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise OSError("it is read-only, or not a file")
        scratch.touch(exist_ok=False)
        if target.exists():
            shutil.copymode(target, scratch)
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        scratch.replace(target)
    except OSError as error:
        cause = "its folder does not exist" if not target.parent.is_dir() else error.strerror or error
        raise UserError(f"Cannot save {path}: {cause}. Try another name or folder.") from error
    finally:
        with suppress(OSError):
            scratch.unlink()
