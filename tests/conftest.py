import os

import pytest
from hypothesis import settings

import nbgui  # noqa: F401  It must come before numpy, whose idle threads would otherwise spin.

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if "WINDIR" in os.environ:  # Without a screen, Qt finds no fonts on Windows by itself.
    os.environ.setdefault("QT_QPA_FONTDIR", rf"{os.environ['WINDIR']}\Fonts")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--thorough", action="store_true", help="do everything on every awkward table")


@pytest.fixture(autouse=True)
def _small_forests(monkeypatch):
    monkeypatch.setattr("nbgui.core.evaluation.yardsticks.TREES", 5)
