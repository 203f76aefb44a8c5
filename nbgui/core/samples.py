"""The sample datasets on the welcome page, in teaching order."""

from dataclasses import dataclass
from pathlib import Path

from nbgui.core.bundled import sample_path


@dataclass(frozen=True)
class Sample:
    """What a card says, so that no file is read to draw it.

    `attributes` counts the class too, and `classes` counts the declared labels.
    """

    name: str
    title: str
    lesson: str
    rows: int
    attributes: int
    classes: int
    classic: bool = False  # Whether it teaches the classic model's arithmetic, and so opens with that.

    @property
    def path(self) -> Path:
        return sample_path(self.name)


SAMPLES = (
    Sample("weather.nominal", "Weather", "Small enough to check every count by hand.", 14, 5, 2, True),
    Sample("weather.numeric", "Weather in numbers", "See how numbers become bell curves.", 14, 5, 2, True),
    Sample("iris", "Iris flowers", "Bell curves at their best: petals tell the species.", 150, 5, 3, True),
    Sample("sms-spam", "Spam messages", "A spam filter. Phone numbers are masked as zeros.", 5574, 2, 2),
    Sample("diabetes", "Diabetes", "The classes overlap, and zeros hide missing values.", 768, 9, 2),
    Sample("two-humps", "Two humps", "Bell curves fail here, and the kernel succeeds.", 600, 4, 2, True),
    Sample("glass", "Glass fragments", "Lopsided numbers, where Auto gains the most.", 214, 10, 7),
    Sample("vote", "Congress votes", "Yes-or-no answers add up to strong evidence.", 435, 17, 2),
    Sample("credit-g", "Credit risk", "A fair accuracy can hide many missed bad loans.", 1000, 21, 2),
    Sample(
        "contact-lenses",
        "Contact lenses",
        "Smoothing keeps a zero count from ruling a class out.",
        24,
        5,
        3,
        True,
    ),
    Sample("labor", "Labour contracts", "A third of the cells are missing, and it still works.", 57, 17, 2),
    Sample("ionosphere", "Radar echoes", "Real readings that no bell curve fits.", 351, 35, 2),
    Sample("soybean", "Soybean diseases", "With 19 classes, see which ones get confused.", 683, 36, 19),
    Sample(
        "segment-challenge",
        "Image patches",
        "Related attributes, whose evidence Auto counts once.",
        1500,
        20,
        7,
    ),
)


def teaches_classic(path: Path | None) -> bool:
    return any(sample.classic and sample.path == path for sample in SAMPLES)
