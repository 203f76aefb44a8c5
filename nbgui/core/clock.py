"""Times of day and durations, which are held as hours and shown as a clock shows them."""

import math
import re
from enum import StrEnum

from nbgui.core.formatting import number

# In milliseconds. Hours are always whole milliseconds divided by this, so that equal times are equal.
HOUR = 3_600_000
# As the readers of both Python and polars understand it.
CLOCK_PATTERN = (
    r"(?i)^(?P<sign>-)?(?:(?P<days>[0-9]{1,6}) days?,? )?(?P<hours>[0-9]{1,9}):(?P<minutes>[0-5][0-9])"
    r"(?::(?P<seconds>[0-5][0-9](?:[.,][0-9]+)?))?(?:\s?(?P<half>[ap])\.?m\.?)?$"
)


class Clock(StrEnum):
    TIME_OF_DAY = "time of day"
    DURATION = "duration"


def clock_text(hours: float, clock: Clock, exact: bool = False) -> str:
    """Such as 08:30 or 36:00:15: to the second, or to the millisecond if it is to be `exact`."""
    if not abs(hours) < 1e9:
        return number(hours)
    milliseconds = round(abs(hours) * HOUR) if exact else round(abs(hours) * 3600) * 1000
    minutes, rest = divmod(milliseconds, 60_000)
    sign = "-" if hours < 0 and milliseconds else ""
    seconds = f":{rest / 1000:06.3f}".removesuffix(".000") if rest else ""
    return f"{sign}{minutes // 60:0{2 if clock is Clock.TIME_OF_DAY else 1}}:{minutes % 60:02}{seconds}"


def clock_hours(text: str) -> float:
    """8:30, 8:30:15 pm or 36:00 in hours. NaN for any other text."""
    found = re.match(CLOCK_PATTERN, text.strip().replace("−", "-"))
    if not found or (found["half"] and int(found["hours"]) > 12):
        return math.nan
    hours = int(found["hours"])
    if found["half"]:
        hours = hours % 12 + 12 * (found["half"].lower() == "p")
    minutes = (int(found["days"] or 0) * 24 + hours) * 60 + int(found["minutes"])
    milliseconds = minutes * 60_000 + round(float((found["seconds"] or "0").replace(",", ".")) * 1000)
    return (-milliseconds if found["sign"] else milliseconds) / HOUR
