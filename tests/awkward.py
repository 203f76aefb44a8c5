"""Datasets at the edges of what a table can be. The class is last."""

from dataclasses import replace

import numpy as np

from nbgui.core.data.dataset import Attribute, Dataset, Kind
from tests.tables import table

ROWS = 24
CLASSES = ["a", "b", "b"] * (ROWS // 3)
SPREAD = np.random.default_rng(0).normal([0, 2, 2] * (ROWS // 3), 1)
COLOURS = ["red", "green", "blue", "red"] * (ROWS // 4)
NAMES = [
    "<=50K",
    "</script><b>R&D",
    "長い名前の列",
    "عمود البيانات",
    "very long " * 300,
    "two\nlines",
    "=1+1",
]


def many_classes():
    classes = np.arange(2000) % 1000
    return table(
        [f"c{c}" for c in classes], x=classes + np.resize(SPREAD, 2000), colour=np.resize(COLOURS, 2000)
    )


def many_labels():
    codes = np.arange(3000, dtype=np.int32) * 33
    labels = Attribute("label", Kind.NOMINAL, codes, tuple(f"label {i}" for i in range(100_000)))
    rest = table(CLASSES * 125, x=np.resize(SPREAD, 3000))
    return replace(rest, attributes=(labels, *rest.attributes))


def text_and_dates():
    rest = table(CLASSES, x=SPREAD)
    when = Attribute("when", Kind.DATE, 1.7e12 + np.arange(ROWS) * 8.64e7)
    note = replace(Attribute.nominal("note", [f"note {i}" for i in range(ROWS)]), kind=Kind.TEXT)
    return replace(rest, attributes=(when, note, *rest.attributes))


def free_text():
    odd = [
        "",
        None,
        "?!",
        "<b>R&D</b> =1+1",
        "長い名前の列 😀",
        "عمود البيانات",
        "very long " * 300,
        "two\nlines",
    ]
    texts = [
        *odd,
        *(f"{'win a prize' if c == 'a' else 'see you at'} {i}" for i, c in enumerate(CLASSES[8:], 8)),
    ]
    rest = table(CLASSES, [0, 1, 0.5, 2] * 6, x=SPREAD, colour=COLOURS)
    columns = Attribute.words("message", texts), Attribute.words("blank", [None] * ROWS)
    return replace(rest, attributes=(*columns, *rest.attributes))


def only_text():
    texts = [f"{colour} is the colour of number {i}" for i, colour in enumerate(COLOURS)]
    return Dataset("messages", (Attribute.words("message", texts), *table(CLASSES).attributes))


def ticked_answers():
    drinks = ["Tea;Coffee", None, "<b>R&D;=1+1", "Tea", ";", "長い名前の列;Tea"]
    return table(CLASSES, drinks=np.resize(np.array(drinks, object), ROWS).tolist(), x=SPREAD)


def odd_names():
    columns = {name: np.roll(SPREAD, 3 * i) for i, name in enumerate(NAMES[:5])}
    columns[NAMES[5]] = np.resize(NAMES, ROWS).tolist()
    data = table(np.resize(NAMES[:5], ROWS).tolist(), **columns)
    return replace(data, name=NAMES[1] + NAMES[4], description=NAMES[1])


AWKWARD = {
    "no rows": lambda: table(CLASSES, x=SPREAD, colour=COLOURS).take(np.arange(0)),
    "one row": lambda: table(CLASSES, x=SPREAD, colour=COLOURS).take(np.arange(1)),
    "two rows": lambda: table(CLASSES, x=SPREAD, colour=COLOURS).take(np.arange(2)),
    "one class": lambda: table(["a"] * ROWS, x=SPREAD, colour=COLOURS),
    "no class values": lambda: table([None] * ROWS, x=SPREAD),
    "numeric class": lambda: Dataset("numbers", table(CLASSES, colour=COLOURS, x=SPREAD).attributes[:2]),
    "only the class": lambda: table(CLASSES),
    "all missing": lambda: Dataset(
        "gaps", (Attribute.nominal("none", [None] * ROWS), *table(CLASSES, x=[None] * ROWS).attributes)
    ),
    "constant": lambda: table(CLASSES, x=[7] * ROWS, colour=["red"] * ROWS),
    "a class without values": lambda: table(
        CLASSES, x=np.where(np.arange(ROWS) % 3, SPREAD, np.nan), y=SPREAD
    ),
    "some zero weights": lambda: table(CLASSES, [0, 1, 0.5, 2] * 6, x=SPREAD, colour=COLOURS),
    "all zero weights": lambda: table(CLASSES, [0] * ROWS, x=SPREAD, colour=COLOURS),
    "tiny and heavy weights": lambda: table(CLASSES, [1e-300, 1e100] * 12, x=SPREAD, colour=COLOURS),
    "infinities": lambda: table(CLASSES, x=[np.inf, -np.inf, *SPREAD[2:]], y=[np.inf] * ROWS),
    "near 1e300": lambda: table(CLASSES, x=SPREAD * 1e300, y=SPREAD[::-1] * 1e299 + 1e300),
    "near 1e-300": lambda: table(CLASSES, x=SPREAD * 1e-300, y=[1e300, *SPREAD[1:] * 1e-300]),
    "timestamps": lambda: table(CLASSES, x=1.7e12 + SPREAD.round(1) * 10, y=1.7e18 + SPREAD * 1e4),
    "text and dates": text_and_dates,
    "free text": free_text,
    "only text": only_text,
    "ticked answers": ticked_answers,
    "odd names": odd_names,
    "1,000 classes": many_classes,
    "100,000 labels": many_labels,
}
