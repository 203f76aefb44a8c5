"""Array types, and the array idioms that numpy lacks."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.signedinteger[Any]]
Bools = NDArray[np.bool_]

# Arrays of about this many numbers stay in the processor's cache and still outweigh numpy's cost per call.
BATCH_SIZE = 200_000


def sort_order(values: Floats) -> tuple[Ints, Floats]:
    """The flat positions that sort each line of values without NaN, and the sorted values.

    numpy sorts integers several times as fast as it argsorts, so each value's position rides in the
    lowest bits of its sort key. The few values that differ only in those bits are put right afterwards.
    """
    length = values.shape[-1]
    position_mask = (1 << length.bit_length()) - 1
    bits = values.view(np.int64)
    keys = bits >> 63
    keys &= (1 << 63) - 1
    keys ^= bits
    keys &= ~position_mask
    keys |= np.arange(length)
    keys.sort()
    keys &= position_mask
    if values.size > length:
        keys += np.arange(0, values.size, length)[:, None]
    ordered = values.take(keys)
    if (ordered[..., 1:] < ordered[..., :-1]).any():
        mend = ordered.argsort(kind="stable")
        return np.take_along_axis(keys, mend, -1), np.take_along_axis(ordered, mend, -1)
    return keys, ordered


def run_starts(values: NDArray[Any]) -> Bools:
    """True wherever a value differs from the one before it in its line."""
    starts = np.ones(values.shape, dtype=bool)
    np.not_equal(values[..., 1:], values[..., :-1], out=starts[..., 1:])
    return starts


def all_others(parts: Floats, join: Callable[[Floats, Floats], Floats] = np.add) -> Floats:
    """For each part, all the others joined. Taking it from the total would leave traces of it."""
    if len(parts) < 2:
        return np.zeros_like(parts)
    padded = np.concatenate([parts, np.zeros_like(parts[:1])]) if len(parts) % 2 else parts
    first, second = np.split(padded, 2)
    outside = all_others(join(first, second), join)
    return np.concatenate([join(outside, second), join(outside, first)])[: len(parts)]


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


def largest(amounts: NDArray[Any], most: int, least: float = 0) -> Ints:
    """The places of the largest amounts, in their own order. None is 0, or under `least`."""
    kept: Ints = np.argsort(-amounts, kind="stable")[:most]
    return np.sort(kept[(amounts[kept] > 0) & (amounts[kept] >= least)])


def rarer_of_two(sizes: Floats) -> int | None:
    """The class that people ask about, where just two have rows. The later one wins a tie."""
    present = np.flatnonzero(sizes)[::-1]
    return int(present[sizes[present].argmin()]) if len(present) == 2 else None


def sampled(rows: Ints, most: int) -> Ints:
    """At most so many of the rows, in a random order that is the same every time."""
    return rows[np.random.default_rng(0).choice(len(rows), min(most, len(rows)), replace=False)]
