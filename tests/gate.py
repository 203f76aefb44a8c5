"""Holding work in the worker, so that a test can act while it is under way."""

import threading

from nbgui.core.errors import UserError
from nbgui.gui.state import workspace


class Gate:
    """Shut inside `with`. Work that waits at it can be cancelled, or made to fail."""

    def __init__(self, patch, module, name, place):
        """`place` is that of the progress callback among the function's arguments."""
        self._open, self._failing, work = threading.Event(), False, getattr(module, name)
        self._open.set()

        def held(*arguments, **named):
            while not self._open.wait(0.001):
                arguments[place](0)
                if self._failing:
                    raise UserError("It went wrong.")
            return work(*arguments, **named)

        patch(module, name, held)

    @classmethod
    def before_steps(cls, patch):
        return cls(patch, workspace, "prepare", 2)

    def fail(self):
        self._failing = True

    def __enter__(self):
        self._failing = False
        self._open.clear()
        return self

    def __exit__(self, *error):
        self._open.set()
