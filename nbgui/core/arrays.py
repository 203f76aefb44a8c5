"""Array types, and the array idioms that numpy lacks."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.signedinteger[Any]]
Bools = NDArray[np.bool_]

# Arrays of about this many numbers stay in the processor's cache and still outweigh numpy's cost per call.
BATCH_SIZE = 200_000


def sort_order(values: Floats) -> tuple[Ints, Floats]:
    """The order that sorts values without NaN, and the sorted values.

    numpy sorts integers several times as fast as it argsorts, so each value's position rides in the
    lowest bits of its sort key. The few values that differ only in those bits are put right afterwards.
    """
    position_mask = (1 << len(values).bit_length()) - 1
    bits = values.view(np.int64)
    keys = bits >> 63
    keys &= (1 << 63) - 1
    keys ^= bits
    keys &= ~position_mask
    keys |= np.arange(len(values))
    keys.sort()
    keys &= position_mask
    ordered = values.take(keys)
    if (ordered[1:] < ordered[:-1]).any():
        mend = ordered.argsort(kind="stable")
        return keys.take(mend), ordered.take(mend)
    return keys, ordered


def run_starts(values: NDArray[Any]) -> Bools:
    """True wherever a value differs from the one before it."""
    starts = np.ones(len(values), dtype=bool)
    np.not_equal(values[1:], values[:-1], out=starts[1:])
    return starts


def spans(starts: Ints, lengths: Ints) -> Ints:
    """The ranges start, start + 1, … of the given lengths, end to end."""
    joined: Ints = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths) + np.arange(lengths.sum())
    return joined


def ratio(above: Any, below: Any, otherwise: float = np.nan) -> Floats:
    """above / below, and `otherwise` where below is zero."""
    out = np.empty(np.broadcast(above, below).shape)
    out.fill(otherwise)
    np.divide(above, below, out=out, where=np.not_equal(below, 0))
    return out
