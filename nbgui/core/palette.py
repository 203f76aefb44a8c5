"""The colour of each class, the same in the window and in reports."""

import colorsys

# (on light, on dark). The first seven are Okabe and Ito's colour-blind-safe set, with its yellow darkened
# for white and its blue lightened for dark backgrounds. The rest alternate in hue and lightness.
_CHOSEN = (
    ("#0072b2", "#3d9be0"),
    ("#e69f00", "#f0ad24"),
    ("#009e73", "#1fbc8f"),
    ("#cc79a7", "#dc8bb8"),
    ("#56b4e9", "#a0dcfa"),
    ("#d55e00", "#ec6f2a"),
    ("#c2b61a", "#f0e442"),
    ("#4a4f59", "#c9ced8"),
    ("#7a4fd0", "#9d7bf0"),
    ("#8c5a2b", "#b08050"),
    ("#7cbf3f", "#92d657"),
    ("#b0173f", "#e8456b"),
    ("#22c3c3", "#45e3dd"),
    ("#232f8f", "#6672e0"),
    ("#f58a7a", "#ffb0a3"),
    ("#2d6a1f", "#4c9440"),
    ("#d13bc4", "#e85fdc"),
    ("#98a0ab", "#7d8592"),
    ("#0d6068", "#27919b"),
    ("#b39df2", "#d3c4ff"),
    ("#7d7a12", "#a39f2c"),
    ("#6b1d68", "#a855a4"),
    ("#cfa878", "#ecd0a8"),
    ("#f03434", "#c9463c"),
    ("#7fc4a0", "#b4ecc9"),
    ("#4f7dff", "#92aeff"),
)
_GOLDEN_TURN = 0.381966


def class_colour(index: int, dark: bool = False) -> str:
    """The colour of the class with this index, as #rrggbb, for a light or a dark background."""
    if index < len(_CHOSEN):
        return _CHOSEN[index][dark]
    lightness = (0.34, 0.45, 0.56)[index % 3] + 0.14 * dark
    channels = colorsys.hls_to_rgb(index * _GOLDEN_TURN % 1, lightness, 0.55)
    return "#" + "".join(f"{round(255 * channel):02x}" for channel in channels)
