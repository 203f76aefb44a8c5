"""The three tabs."""

from enum import StrEnum, auto


class Tab(StrEnum):
    PREPROCESS = auto()
    CLASSIFY = auto()
    VISUALIZE = auto()


TAB_TITLES = {Tab.PREPROCESS: "Preprocess", Tab.CLASSIFY: "Classify", Tab.VISUALIZE: "Visualize"}
# By name, since importing them is too slow for start-up.
TAB_CLASSES = {
    Tab.PREPROCESS: "nbgui.gui.tabs.preprocess.tab:PreprocessTab",
    Tab.CLASSIFY: "nbgui.gui.tabs.classify.tab:ClassifyTab",
    Tab.VISUALIZE: "nbgui.gui.tabs.visualize.tab:VisualizeTab",
}
