"""Finding the training data's columns and labels in another file, by their text."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from decimal import Decimal, InvalidOperation


def match_columns(old_names: Sequence[str], new_names: Sequence[str], found: Sequence[str]) -> dict[int, int]:
    """For each training column that is there, its place in `found`. Steps may have given it a new name."""
    # Where renaming has passed a name on to another column, the naming that fits the file best decides.
    there = set(map(_plain, found))
    namings = sorted((old_names, new_names), key=lambda names: -sum(_plain(name) in there for name in names))
    places: dict[int, int] = {}
    for names in namings:
        for key in (str, _plain):
            taken = set(places.values())
            free = _unique(((text, at) for at, text in enumerate(found) if at not in taken), key)
            wanted = _unique(((name, at) for at, name in enumerate(names) if at not in places), key)
            places |= {index: free[name] for name, index in wanted.items() if name in free}
    return places


def match_labels(labels: Sequence[str], known: Sequence[str]) -> list[int | None]:
    """Each label's place in `known`: of the same text, or else of the only one that means the same."""
    exact = {label: code for code, label in enumerate(known)}
    if all(label in exact for label in labels):
        return [exact[label] for label in labels]
    places = [exact.get(label) for label in labels]
    for key in (_meaning, _bare_meaning):
        alike = _unique(exact.items(), key)
        places = [
            alike.get(key(label)) if at is None else at for label, at in zip(labels, places, strict=True)
        ]
        if None not in places:
            break
    return places


def _unique(pairs: Iterable[tuple[str, int]], key: Callable[[str], Hashable]) -> dict[Hashable, int]:
    """Places by key, without the keys that two texts share."""
    keyed = [(key(text), place) for text, place in pairs]
    counts = Counter(name for name, _ in keyed)
    return {name: place for name, place in keyed if counts[name] == 1}


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())


def _bare_meaning(label: str) -> Hashable:
    """Without quotes around it, or the full stop that ends each row in files made for C4.5."""
    return _meaning(label.strip().removesuffix(".").strip("'\"") or label)


def _meaning(label: str) -> Hashable:
    """1 and 1.0 are one number. Decimal keeps long codes apart, which floats would not."""
    try:
        value = Decimal(label)
    except InvalidOperation:
        return _plain(label)
    return value if value.is_finite() else _plain(label)
