"""What new columns are made from, and what follows from that for indices and for the class."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from nbgui.core.data.dataset import Dataset
from nbgui.core.steps.columns import LeaveOut, UseAnyway
from nbgui.core.steps.new_columns import AddColumns
from nbgui.core.steps.recipe import Recipe, renumbered

# From an attribute's index to its index under another recipe. Those that are gone there are not in it.
Moves = Mapping[int, int]


class Lineage:
    """Of the columns that a recipe adds to a table as it was read."""

    def __init__(self, original: Dataset, recipe: Recipe) -> None:
        self._recipe, self._first = recipe, len(original.attributes)
        steps = [step for step in recipe.table_steps if isinstance(step, AddColumns)]
        # By the index of each new column.
        self.makers = dict(enumerate((step for step in steps for _ in step.column_names), self._first))
        self._names = [name for step in steps for name in step.column_names]

    def with_sources(self, indices: Iterable[int]) -> set[int]:
        """These columns, and all that went into them."""
        found = set(indices)
        for index, step in reversed(self.makers.items()):
            if index in found:
                found.update(step.attributes)
        return found

    def inputs(self, index: int, at_hand: Collection[int]) -> set[int]:
        """What another file needs for a column: what it is made from, unless the file has only the result."""
        if index not in self.makers:
            return {index}
        sources = {
            found for source in self.makers[index].attributes for found in self.inputs(source, at_hand)
        }
        return {index} if index in at_hand and not all(found in at_hand for found in sources) else sources

    def kin_of_class(self) -> list[int]:
        """What the class was made from, and whatever else was made from that or from the class itself.

        The other answers to a select-all question are facts of their own, and so are no kin.
        """
        target = self._recipe.target
        kin = self.with_sources([target])
        for index, step in self.makers.items():
            if step is not self.makers.get(target) and not kin.isdisjoint(step.attributes):
                kin.add(index)
        return sorted(kin - {target})

    def withheld(self) -> list[int]:
        """The kin of the class that the user has not put back."""
        steps = (step for step in self._recipe.table_steps if isinstance(step, UseAnyway))
        used = {index for step in steps if step.attribute == self._recipe.target for index in step.attributes}
        return [index for index in self.kin_of_class() if index not in used]

    def guarded(self, table: Dataset) -> Dataset:
        """The table after the steps, with what would give the class away left out."""
        steps = (step for step in self._recipe.table_steps if isinstance(step, LeaveOut))
        out = {*self.withheld(), *(index for step in steps for index in step.attributes)}
        wrong = [i for i in self.kin_of_class() if table.attributes[i].left_out != (i in out)]
        changed = {index: replace(table.attributes[index], left_out=index in out) for index in wrong}
        return table.with_attributes(changed) if changed else table

    def moves_to(self, other: "Lineage") -> Moves:
        """New columns are known by the names that their steps gave them."""
        moves, free = (
            {index: index for index in range(self._first)},
            dict(enumerate(other._names, self._first)),
        )
        for index, name in enumerate(self._names, self._first):
            if (place := next((at for at, each in free.items() if each == name), None)) is not None:
                moves[index] = place
                del free[place]
        return moves

    def without(self, position: int, fallback: int) -> Recipe:
        """Less one step, and less all that needs its columns. If the class is one of them, `fallback` is."""
        recipe = self._recipe
        moves, kept = {index: index for index in range(self._first)}, []
        made = self._first
        for at, step in enumerate(recipe.steps):
            moved = None if at == position else renumbered(step, moves.get)
            if moved:
                kept.append(moved)
            for _ in step.column_names if isinstance(step, AddColumns) else ():
                if moved:
                    moves[made] = len(moves)
                made += 1
        return Recipe.of(moves.get(recipe.target, fallback), kept)
