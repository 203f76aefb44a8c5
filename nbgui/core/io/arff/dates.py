"""Java's date patterns, in which ARFF declares dates."""

import re
from datetime import datetime, timedelta

from nbgui.core.data.dataset import EPOCH

ISO_PATTERN = "yyyy-MM-dd'T'HH:mm:ss"
_ISO_PATTERNS = ("yyyy-MM-dd", ISO_PATTERN, "yyyy-MM-dd HH:mm:ss")
_MILLISECOND = timedelta(milliseconds=1)
_MONTHS = "January February March April May June July August September October November December"
_NAMES = {
    "M": _MONTHS.split(),
    "E": ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"],
    "a": ["AM", "PM"],
    "G": ["AD"],
}
_ZONE_HOURS: dict[str, float] = {"Z": 0, "UTC": 0, "GMT": 0}
_ZONE_HOURS |= {"WET": 0, "BST": 1, "CET": 1, "CEST": 2, "EET": 2}
_ZONE_HOURS |= {"MSK": 3, "IST": 5.5, "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13}
_ZONE_HOURS |= {"EEST": 3, "HKT": 8, "SGT": 8, "AKST": -9, "AKDT": -8, "HST": -10}
_ZONE_HOURS |= {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
_ZONE = rf"(?:GMT|UTC)?[+-]\d\d?(?::?\d\d)?|{'|'.join(_ZONE_HOURS)}"
_PART = re.compile(r"(([A-Za-z])\2*)|''|'((?:[^']|'')*)'|([^'])")
_SAME_AS = str.maketrans("LYzX", "MyZZ")
_NUMBERS = "yMdDwuHkKhmsS"
_RANGES = {"h": (1, 12), "K": (0, 11), "k": (1, 24), "S": (0, 999), "u": (1, 7), "w": (1, 53)}


class DatePattern:
    """Reads as Java does: digits need no padding, and whatever follows the date is ignored."""

    def __init__(self, pattern: str) -> None:
        """Raises ValueError for a pattern with an unknown letter."""
        # A field is (letters, ""), and literal text is ("", text).
        self._parts = [
            (letters, "" if letters else plain or literal.replace("''", "'") or "'")
            for letters, _, literal, plain in _PART.findall(pattern)
        ]
        self._fields = [letters.translate(_SAME_AS) for letters, _ in self._parts if letters]
        following = [letters for letters, _ in self._parts[1:]]
        regex = "".join(
            _field_regex(letters, after) if letters else re.escape(text)
            for (letters, text), after in zip(self._parts, [*following, ""], strict=False)
        )
        self._regex = re.compile(regex, re.IGNORECASE | re.ASCII)
        digits = re.sub("[yMdHms]", "[0-9]", pattern.replace("'", ""))
        self._plain_iso = re.compile(digits) if pattern in _ISO_PATTERNS else None

    def parse(self, text: str) -> float:
        """Milliseconds since 1970 UTC. Raises ValueError."""
        if self._plain_iso and self._plain_iso.fullmatch(text):
            return (datetime.fromisoformat(text) - EPOCH) / _MILLISECOND
        match = self._regex.match(text)
        if not match:
            raise ValueError(text)
        found = {
            field[0]: _field_value(field, written)
            for field, written in zip(self._fields, match.groups(), strict=True)
        }
        try:
            return (_moment(found) - EPOCH) / _MILLISECOND
        except OverflowError as error:
            raise ValueError(text) from error

    def format(self, milliseconds: float) -> str:
        """Raises ValueError for a pattern that counts weeks or days of the year."""
        moment = EPOCH + timedelta(milliseconds=milliseconds)
        return "".join(_field_text(letters, moment) if letters else text for letters, text in self._parts)


def _is_number(letters: str) -> bool:
    letter = letters[:1].translate(_SAME_AS)
    return bool(letter) and letter in _NUMBERS and not (letter == "M" and len(letters) > 2)


def _field_regex(letters: str, following: str) -> str:
    letter = letters[0].translate(_SAME_AS)
    if _is_number(letters):
        return rf"[ \t]*+(\d{{1,{len(letters) if _is_number(following) else 9}}}+)"
    if letter == "Z":
        return rf"[ \t]*+({_ZONE})"
    if letter not in _NAMES:
        raise ValueError(letters)
    return f"((?>{'|'.join(_NAMES[letter] + [name[:3] for name in _NAMES[letter]])}))"


def _field_value(field: str, text: str) -> int:
    letter = field[0]
    if letter == "Z":
        offset = re.search(r"([+-])(\d\d?):?(\d\d)?", text)
        if not offset:
            return int(60 * _ZONE_HOURS[text.upper()])
        return int(f"{offset[1]}1") * (60 * int(offset[2]) + int(offset[3] or 0))
    if not text.isdigit():
        return [name[:3].lower() for name in _NAMES[letter]].index(text[:3].lower()) + 1
    number = int(text)
    low, high = _RANGES.get(letter, (number, number))
    if not low <= number <= high:
        raise ValueError(text)
    if letter == "y" and len(field) <= 2 and len(text) == 2:
        earliest = datetime.now().year - 80
        return earliest + (number - earliest) % 100
    return number


def _moment(found: dict[str, int]) -> datetime:
    get = found.get
    hour = get("H", get("k", get("h", get("K", 0)) % 12 + 12 * (get("a") == 2)) % 24)
    # DD beside a month is a common slip for dd.
    day = get("d", get("D", 1) if "M" in found else 1)
    moment = datetime(get("y", 1970), get("M", 1), day, hour, get("m", 0), get("s", 0))
    days = 0
    if "d" not in found and "M" not in found:
        days = get("D", 1) - 1
        if "w" in found:  # Weeks start on Sunday, and the first one holds 1 January.
            days = 7 * (found["w"] - 1) + get("E", get("u", 7)) % 7 - moment.isoweekday() % 7
    return moment + timedelta(days=days, minutes=-get("Z", 0), milliseconds=get("S", 0))


def _field_text(letters: str, moment: datetime) -> str:
    letter, hour = letters[0].translate(_SAME_AS), moment.hour
    if letters[0] in "YwDu":
        raise ValueError(letters)
    if letter == "Z":
        return {"z": "UTC", "X": "Z", "Z": "+0000"}[letters[0]]
    if not _is_number(letters):
        index = {"M": moment.month - 1, "E": moment.weekday(), "a": hour // 12, "G": 0}[letter]
        return _NAMES[letter][index][: None if len(letters) > 3 else 3]
    match letter:
        case "y":
            number = moment.year % 100 if len(letters) == 2 else moment.year
        case "H" | "k" | "K" | "h":
            number = {"H": hour, "k": hour or 24, "K": hour % 12, "h": hour % 12 or 12}[letter]
        case "S":
            number = moment.microsecond // 1000
        case _:
            number = getattr(moment, {"M": "month", "d": "day", "m": "minute", "s": "second"}[letter])
    return str(number).zfill(len(letters))
