from dataclasses import replace

import pytest

from nbgui.core.clock import Clock
from nbgui.gui.plots.axes import Axis, Scale
from tests.tables import table


def axis_of(values, span, knee=0.0, **fields):
    attribute = table(["a"] * len(values), x=values).attributes[0]
    return Axis.of(replace(attribute, **fields), span, knee=knee)


def ticks(axis):
    return [text for _, text in Scale.fitted(axis, (), 0).ticks(800, horizontal=True)]


pytestmark = pytest.mark.usefixtures("qapp")


def test_ticks_stand_only_at_values_that_the_attribute_could_have():
    assert ticks(axis_of([0.0, 1.0, 2.0], (-1.2, 2.6))) == ["0", "1", "2"]
    assert ticks(axis_of([-1.0, 0.0, 1.0], (-1.5, 1.5))) == ["-1", "0", "1"]
    assert "0.5" in ticks(axis_of([0.0, 0.5, 2.0], (-1.2, 2.6)))
    assert "0.5" not in ticks(axis_of([0.0, 1.0, 900.0], (0, 1000), knee=0.5))


def test_a_clock_has_round_times_and_a_title_has_the_unit():
    day = ticks(axis_of([0.5, 23.5], (-3, 27), clock=Clock.TIME_OF_DAY))
    assert day == [f"{hour:02}:00" for hour in range(0, 25, 3)]
    assert ticks(axis_of([0.1, 1.9], (0, 2), clock=Clock.DURATION))[:3] == ["0:00", "0:15", "0:30"]
    assert {"0:01", "0:10", "1:00"} <= set(ticks(axis_of([0.01, 9.0], (0, 9), 0.01, clock=Clock.DURATION)))
    assert axis_of([1.5, 2.5], None, unit="kg").title == "x (kg)"
