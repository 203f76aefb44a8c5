"""Undo and redo, which can return to where they stood before steps that were stopped or failed."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal


@dataclass(frozen=True, eq=False)
class Change:
    text: str
    redo: Callable[[], object]
    undo: Callable[[], object]
    # A change of the steps or the class, which the worker may not get through. Others hold at once.
    of_recipe: bool = False


Stack = tuple[Change, ...]  # The next to be taken comes last.


class History(QObject):
    """The texts are empty when there is nothing to undo or redo."""

    changed = Signal()

    def __init__(self, parent: QObject, is_settled: Callable[[], bool]) -> None:
        super().__init__(parent)
        self._is_settled = is_settled
        self.done: Stack = ()
        self.undone: Stack = ()
        self._settled: tuple[Stack, Stack] = (), ()

    def undo_text(self) -> str:
        return self.done[-1].text if self.done else ""

    def redo_text(self) -> str:
        return self.undone[-1].text if self.undone else ""

    def push(self, change: Change) -> None:
        self._move((*self.done, change), (), change.redo)

    def undo(self) -> None:
        if self.done:
            self._move(self.done[:-1], (*self.undone, self.done[-1]), self.done[-1].undo)

    def redo(self) -> None:
        if self.undone:
            self._move((*self.done, self.undone[-1]), self.undone[:-1], self.undone[-1].redo)

    def clear(self) -> None:
        self._settled = (), ()
        self._set((), ())

    def return_to_settled(self) -> None:
        """Forget what was asked of the recipe since. Results renamed or deleted meanwhile stay so."""
        done, undone = self._settled
        if _others(done) != _others(self.done):
            done, undone = _with_others(done, self.done), _with_others(undone, self.undone)
        self._set(done, undone)

    def _move(self, done: Stack, undone: Stack, act: Callable[[], object]) -> None:
        if self._is_settled():
            self._settled = self.done, self.undone
        self._set(done, undone)
        act()

    def _set(self, done: Stack, undone: Stack) -> None:
        self.done, self.undone = done, undone
        self.changed.emit()


def _others(stack: Stack) -> Stack:
    return tuple(change for change in stack if not change.of_recipe)


def _with_others(then: Stack, now: Stack) -> Stack:
    """The recipe's changes as they were then, and the others as they are now."""
    kept = [change for change in then if change.of_recipe or change in now]
    return (*kept, *(change for change in _others(now) if change not in then))
