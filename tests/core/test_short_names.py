import random

import pytest

from nbgui.core.short_names import short_name


def shortened(names, most):
    return [short_name(name, names, lambda text: len(text) <= most) for name in names]


@pytest.mark.parametrize(
    ("names", "most", "expected"),
    [
        (["setosa", "a rather long name"], 9, ["setosa", "a rather…"]),
        (["build wind float", "build wind non-float"], 12, ["build …float", "build w…non…"]),
        (["leafspot-size", "leafspots-halo", "leaves"], 11, ["leafs…-size", "leafspots-…", "leaves"]),
        (["sensor reading 112", "sensor reading 113"], 10, ["sensor…112", "sensor…113"]),
    ],
)
def test_what_differs_is_kept(names, most, expected):
    assert shortened(names, most) == expected


def test_names_that_differ_anywhere_stay_distinct_and_fit():
    rng = random.Random(0)
    for _ in range(100):
        slots = [
            rng.sample(["north", "south", "northern", "12", "13", "Größe"], rng.choice([1, 2])) for _ in "abc"
        ]
        names = list(
            {"How satisfied were you with " + " and then the ".join(map(rng.choice, slots)) for _ in range(8)}
        )
        names.append(names[0] + " again")
        found = shortened(names, 14)
        assert len(set(found)) == len(names)
        assert max(map(len, found)) <= 14
