"""The order that Weka gives rows for a seed, without a Python loop over the rows."""

import numpy as np

from nbgui.core.arrays import Ints

# The generator in the API specification of java.util.Random.
MULTIPLIER = 0x5DEECE66D
INCREMENT = 0xB
STATE_MASK = (1 << 48) - 1
DRAWS_AT_ONCE = 4096


def shuffled(count: int, seed: int) -> Ints:
    """The order that results from swapping j with nextInt(j + 1), for j from count − 1 down to 1."""
    partners = np.zeros(count, dtype=np.int64)
    partners[:0:-1] = _next_ints(np.arange(count, 1, -1), seed)

    # Sorted by partner, the swaps that touch one position stand together, the last to happen first.
    swaps = np.sort(partners << 32 | np.arange(count))
    touched, steps = swaps >> 32, swaps & 0xFFFFFFFF
    earlier = np.full(count, -1)  # the step that touched the same position just before
    earlier[:-1] = np.where(touched[1:] == touched[:-1], steps[1:], -1)

    # What stands at j when its own step comes was put there by the last step before that to touch j.
    last = np.ones(count, dtype=bool)
    last[1:] = touched[1:] != touched[:-1]
    came_from = np.arange(count)
    came_from[touched[last]] = steps[last]  # A step that swaps with itself is nobody's source.
    standing = _chain_ends(came_from)

    order = np.empty(count, dtype=np.int64)
    order[steps] = np.where(earlier < 0, touched, standing.take(earlier))
    return order


def grouped_by_class(order: Ints, classes: Ints) -> Ints:
    """Weka's grouping: the class of the first row not yet placed is swapped to the front, row by row."""
    order, classes = order.copy(), classes.take(order)
    start = 0
    while start < len(order):
        rest, rest_classes = order[start:], classes[start:]
        members = np.flatnonzero(rest_classes == rest_classes[0])
        size = len(members)
        # The swap at place t sends what stands there to members[t], which may be swapped on in turn.
        pushed = np.flatnonzero(rest_classes[:size] != rest_classes[0])
        landings = members.take(_chain_ends(np.where(members < size, members, np.arange(size))).take(pushed))
        front = rest.take(members)
        rest[landings], rest_classes[landings] = rest.take(pushed), rest_classes.take(pushed)
        rest[:size] = front
        start += size
    return order


def _chain_ends(links: Ints) -> Ints:
    """Follow each link until it points at itself, doubling the stride."""
    links = links.copy()
    moving = np.flatnonzero(links.take(links) != links)
    while len(moving):
        ahead = links.take(links.take(moving))
        links[moving] = ahead
        moving = moving.compress(links.take(ahead) != ahead)
    return links


def _next_ints(bounds: Ints, seed: int) -> Ints:
    # Unsigned overflow is arithmetic modulo 2^64, of which the generator keeps the low 48 bits.
    multipliers = np.cumprod(np.full(DRAWS_AT_ONCE, MULTIPLIER, dtype=np.uint64))
    increments = (np.cumsum(multipliers) - multipliers + np.uint64(1)) * np.uint64(INCREMENT)
    state = np.uint64((seed ^ MULTIPLIER) & STATE_MASK)
    drawn = np.empty(len(bounds), dtype=np.int64)
    done = 0
    while done < len(bounds):
        bound = bounds[done : done + DRAWS_AT_ONCE]
        states = (multipliers[: len(bound)] * state + increments[: len(bound)]) & np.uint64(STATE_MASK)
        bits = states.view(np.int64) >> 17
        power_of_two = bound & (bound - 1) == 0
        values = np.where(power_of_two, bits * bound >> 31, bits % bound)
        # Java throws away a draw from the last, incomplete round of the modulus, and draws again.
        rejected = np.flatnonzero(~power_of_two & (bits - values + bound > 1 << 31))
        kept = rejected[0] if len(rejected) else len(bound)
        drawn[done : done + kept] = values[:kept]
        state = states[min(kept, len(bound) - 1)]
        done += kept
    return drawn
