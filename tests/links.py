"""Links to files, where the system makes them."""

import os
from contextlib import suppress


def symlink(target, path):
    """Windows lets few users make a symbolic link, and Wine only pretends to. There, this is a hard one."""
    with suppress(OSError):
        path.symlink_to(target)
    if not os.path.lexists(path):
        os.link(target, path)
