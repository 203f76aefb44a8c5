"""A likelihood of exactly 0, which rules a class out whatever the other attributes say."""

from nbgui.core.arrays import Bools, Floats

# Stands for the logarithm of 0. It swallows all other evidence, and yet sums of it are finite and exact.
# So where every class is ruled out, those with the fewest zeros share the chance equally.
VETO = -(2.0**500)


def is_zero(logs: Floats) -> Bools:
    """Also for a veto that has a weight, or that others were added to."""
    return logs < VETO * 2.0**-100
