import pytest

from nbgui.core.errors import UserError
from nbgui.core.typed_numbers import with_point

EITHER_WAY = {
    "0.5": 0.5, "0,5": 0.5, ",5": 0.5, "−0,125": -0.125, "0.125": 0.125, "1,5e3": 1500, "1234,567": 1234.567,
    "1,234.5": 1234.5, "1.234,5": 1234.5, "1 234,5": 1234.5, "1,000,000": 1e6, "1.000.000": 1e6,
}  # fmt: skip


@pytest.mark.parametrize("mark", ".,")
def test_either_mark_is_read_in_any_locale(mark):
    assert {text: float(with_point(text, mark)) for text in EITHER_WAY} == EITHER_WAY
    for text in "", "1,2,3", "1.2.3", "1,23.4", "1_0", "1 5", "nan", "5x", "1,000,5":
        with pytest.raises(UserError):
            with_point(text, mark)


@pytest.mark.parametrize(("own", "other"), [".,", ",."])
def test_what_reads_two_ways_is_never_guessed(own, other):
    assert with_point(f"1{own}250", own) == "1.250"
    assert with_point(f"1{own}250", own, whole=True) == with_point(f"1{other}250", own, whole=True) == "1250"
    with pytest.raises(UserError, match=f"Type 1250 or 1{own}250"):
        with_point(f"1{other}250", own)
