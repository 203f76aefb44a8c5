import math
import random
from dataclasses import replace

import pytest

from nbgui.core.clock import HOUR, Clock, clock_hours, clock_text
from nbgui.core.data.dataset import Attribute, Kind
from nbgui.core.data.labels import typed_value, value_text
from nbgui.core.errors import UserError

PLAIN = Attribute.numeric("x", [8.5])


@pytest.mark.parametrize(
    ("text", "hours"),
    [
        ("8:30", 8.5),
        ("36:00", 36),
        ("12:15 AM", 0.25),
        ("12:15 p.m.", 12.25),
        ("-0:45", -0.75),
        ("0:00:36", 0.01),
    ],
)
def test_clock_times_are_hours(text, hours):
    assert clock_hours(text) == hours


def test_other_text_is_no_time():
    assert all(math.isnan(clock_hours(text)) for text in ["8", "8:5", "8:60", "13:00 pm", "1:2:3", ""])


def test_an_exact_time_reads_back_as_itself():
    for milliseconds in random.Random(1).sample(range(-50 * HOUR, 50 * HOUR), 500):
        assert clock_hours(clock_text(milliseconds / HOUR, Clock.DURATION, exact=True)) == milliseconds / HOUR


def test_values_show_and_are_typed_with_their_unit_or_as_clock_times():
    weight, start = replace(PLAIN, unit="kg"), replace(PLAIN, clock=Clock.TIME_OF_DAY)
    assert (weight.title, value_text(weight, 8.5), typed_value(weight, "8,5 kg")) == ("x (kg)", "8.5 kg", 8.5)
    assert (start.title, value_text(start, 8.5), typed_value(start, "8:30")) == ("x", "08:30", 8.5)
    assert replace(weight, kind=Kind.DATE).title == "x"
    with pytest.raises(UserError, match="not a time"):
        typed_value(start, "8:75")
