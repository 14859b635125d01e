"""W3C Datetime, and the ways in which programs misspell it."""

import re
from datetime import UTC, date, datetime
from functools import cache, lru_cache
from typing import NamedTuple

from sitemaplint.model.findings import Fix

# The spellings that are beyond doubt, for screens. Anything else goes to `read_date`.
PLAIN_DATE = (
    r"(?:20[0-9][0-9]|19[89][0-9])-(?:(?:0[1-9]|1[0-2])-(?:0[1-9]|1[0-9]|2[0-8])"
    r"|(?:0[13-9]|1[0-2])-(?:29|30)|(?:0[13578]|1[02])-31)"
    r"(?:T(?:[01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](?:\.[0-9]{1,9}|)"
    r"(?:Z|[-+](?:0[0-9]|1[0-3]):[0-5][0-9])|)"
)

_TIME = (
    r"(?P<hour>[0-9]{1,2}):(?P<minute>[0-9]{1,2})"
    r"(?::(?P<second>[0-9]{1,2})(?P<fraction>[.,][0-9]+)?)?"
)
_OFFSET = r"[-+][0-9]{1,2}(?::?[0-9]{2})?"
# Go prints the zone's abbreviation after the offset, and Java its name in brackets.
_ZONE = (
    rf"(?P<zone> ?(?:[A-Za-z]{{1,5}}|(?:GMT|UTC|Z)?{_OFFSET}(?:Z| [A-Z]{{2,5}})?)"
    r"(?:\[[-+\w/]{1,40}\])?)?"
)
_REST = rf"(?:(?P<joint>[Tt_]|,? +|,? at ){_TIME})?{_ZONE}"
_WEEKDAY = r"(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? )?"
_YEAR, _DAY = r"(?P<year>[0-9]{4})", r"(?P<day>[0-9]{1,2})"
_MONTH, _MONTH_NAME = r"(?P<month>[0-9]{1,2})", r"(?P<month>[A-Za-z]{3,9})\.?"
_YEAR_FIRST = rf"{_YEAR}[-/.]{_MONTH}[-/.]{_DAY}{_REST}"
_YEAR_LAST = rf"{_DAY}[-/.]{_MONTH}[-/.]{_YEAR}{_REST}"
_OTHER_SPELLINGS = {
    _YEAR_LAST: "date does not start with the year",
    rf"{_WEEKDAY}{_DAY}[- ]{_MONTH_NAME}[- ]{_YEAR}{_REST}": (
        "date is written as in mail and feeds (RFC 822), not as W3C Datetime"
    ),
    rf"{_WEEKDAY}{_MONTH_NAME} {_DAY} {_YEAR}{_REST}(?: \([^()]*\))?": (
        "date is written as JavaScript prints it, not as W3C Datetime"
    ),
    rf"{_WEEKDAY}{_MONTH_NAME} {_DAY}(?:st|nd|rd|th)?, {_YEAR}{_REST}": "month is not a number",
    rf"{_WEEKDAY}{_MONTH_NAME} +{_DAY}{_REST} {_YEAR}": (
        "date is written as Java and the date command print it, not as W3C Datetime"
    ),
    rf"{_YEAR}(?P<month>[01][0-9])(?P<day>[0-3][0-9]){_REST}": "date has no hyphens",
}
_SOUND_CLOCK = (
    r"([T ])((?:[01][0-9]|2[0-3]):[0-5][0-9](?::[0-5][0-9](?:\.[0-9]{1,9}|)|))"
    r"(?![0-9:.,])"
)
_LEAVE_OUT = "leave the element out when the date is not known"
_NOT_JOINED = 'date and time are not joined by "T"'
_compiled = cache(re.compile)
_MIDNIGHT = "00:00:00.000000000"
_LONGEST_OFFSET = 14 * 3600
_MONTHS = "january february march april may june july august september october november december"
_EPOCH_DAY = date(1970, 1, 1).toordinal()


class ParsedDate(NamedTuple):
    """What a value says, and what is wrong with the way it says it."""

    problem: str = ""
    start: int = 0
    end: int | None = None
    better: str | None = None
    """The same moment in W3C Datetime, where that is certain."""
    fix: Fix | None = None
    help: str | None = None
    impossible: bool = False
    """The spelling is not the trouble: there is no such day or time."""
    year: int | None = None
    instant: int | None = None
    """Seconds since 1970, taking a missing zone as UTC."""

    @property
    def is_epoch(self) -> bool:
        """West of Greenwich, Unix time starts on the last evening of 1969."""
        return self.year == 1970 or (self.year == 1969 and self.instant == 0)


def read_date(value: str) -> ParsedDate:
    """A sound clock time has no bearing on what is wrong, so each day is read once, at midnight."""
    parts = _compiled(_SOUND_CLOCK).split(value, 1)
    if len(parts) == 1:
        return read_spelling(value)
    day, joint, time, zone = parts
    reading = read_spelling(f"{day}{joint}{_MIDNIGHT[: len(time)]}{zone}")
    # By position, since `_replace` makes 50,000 misspelt timestamps take 96 ms instead of 68.
    problem, start, end, better, fix, help, impossible, year, instant = reading
    if instant is None:
        return reading
    instant += _seconds(time[:5]) + int(time[6:8] or 0)
    better = better and f"{better[:11]}{time}{better[11 + len(time) :]}"
    fields = (problem, start, end, better, fix, help, impossible, year, instant)
    return tuple.__new__(ParsedDate, fields)


@cache
def _seconds(hour_and_minute: str) -> int:
    return int(hour_and_minute[:2]) * 3600 + int(hour_and_minute[3:]) * 60


@lru_cache(maxsize=2**14)
def read_spelling(value: str) -> ParsedDate:
    if len(value) > 200:
        return _not_a_date(value[:200])
    if match := _compiled(_YEAR_FIRST).fullmatch(value):
        return _read(match, "")
    if match := re.fullmatch(rf"{_YEAR}(?:-(?P<month>[0-9]{{2}}))?", value):
        return read_spelling(f"{match['year']}-{match['month'] or '01'}-01")._replace(end=None)
    if match := re.fullmatch(r"([0-9]{9,10})(?:([0-9]{3})|\.([0-9]{1,9}))?", value):
        return _read_timestamp(int(match[1]), match[2] or match[3])
    for spelling, problem in _OTHER_SPELLINGS.items():
        if match := _compiled(spelling).fullmatch(value):
            return _read(match, problem)
    return _not_a_date(value)


def is_full_date(value: str) -> bool:
    """Whether the value is a W3C Datetime that names a day."""
    return len(value) >= len("YYYY-MM-DD") and not read_date(value).problem


def _not_a_date(value: str) -> ParsedDate:
    if re.search(r"(?i)nan|invalid|undefined|null|none|^(?:0|false)$", value):
        return ParsedDate(
            'value is no date, but a stand-in such as "null" or "NaN"', help=_LEAVE_OUT
        )
    if re.match(r"-[0-9]{3,4}-", value):
        return ParsedDate("year is negative", help=_LEAVE_OUT, impossible=True)
    return ParsedDate(
        "value is not a date in the W3C format", help="write YYYY-MM-DD or YYYY-MM-DDThh:mm:ssZ"
    )


def _read_timestamp(seconds: int, fraction: str | None) -> ParsedDate:
    problem = "date is a Unix timestamp"
    # Outside the years 2001 to 2030, the digits are more likely YYYYMMDDhh or the like.
    if not 1_000_000_000 <= seconds < 1_900_000_000:
        return ParsedDate(problem)
    moment = f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%dT%H:%M:%S}"
    better = f"{moment}.{fraction}Z" if fraction else f"{moment}Z"
    return ParsedDate(problem, better=better, fix=Fix.SAFE)


def _read(match: re.Match[str], problem: str) -> ParsedDate:
    year, month, day = int(match["year"]), _month_number(match["month"]), int(match["day"])
    if not month and match["month"].isalpha():
        return ParsedDate(problem, help="write YYYY-MM-DD")  # named in another language
    if match.re.pattern == _YEAR_LAST:
        if day != month and max(day, month) <= 12:
            return ParsedDate(
                problem, help="write YYYY-MM-DD; we cannot tell the day from the month"
            )
        if month > 12:
            day, month = month, day
    try:
        calendar_day = date(year, month, day)
    except ValueError:
        help = None if year else _LEAVE_OUT
        return ParsedDate("date does not exist", end=match.end("day"), help=help, impossible=True)
    better, instant = calendar_day.isoformat(), (calendar_day.toordinal() - _EPOCH_DAY) * 86400
    if not problem and not match.string.startswith(better):
        hyphens = match.string.count("-", 0, match.end("day")) == 2
        problem = "month or day has one digit" if hyphens else 'date is not joined by "-"'
    if match["hour"]:
        return _read_time(match, problem, better, year, instant)
    if not (problem or match["zone"]):
        return ParsedDate(year=year, instant=instant)
    start = 0 if problem else match.start("zone")
    problem = problem or "date has a time zone but no time"
    fix = Fix.UNSAFE if match["zone"] else Fix.SAFE  # the zone is lost
    return ParsedDate(problem, start, better=better, fix=fix, year=year, instant=instant)


def _read_time(match: re.Match[str], problem: str, day: str, year: int, instant: int) -> ParsedDate:
    hour, minute, second = (int(part or 0) for part in match.group("hour", "minute", "second"))
    if hour > 23 or minute > 59 or second > 59:
        return ParsedDate("time does not exist", start=match.start("hour"), impossible=True)
    zone, offset = _read_zone(match["zone"] or "")
    if abs(offset) > _LONGEST_OFFSET:
        return ParsedDate("time zone does not exist", start=match.start("zone"), impossible=True)
    instant += hour * 3600 + minute * 60 + second - offset
    if not zone:
        problem, start = (problem, 0) if problem else _missing_zone(match)
        help = "write YYYY-MM-DDThh:mm:ss with Z or an offset such as +01:00, or the date alone"
        return ParsedDate(problem, start=start, help=help, year=year, instant=instant)
    fraction = (match["fraction"] or "").replace(",", ".")
    seconds = f":{second:02}{fraction}" if match["second"] else ""
    better = f"{day}T{hour:02}:{minute:02}{seconds}{zone}"
    if better == match.string:
        return ParsedDate(year=year, instant=instant)
    problem, start, end = (problem, 0, None) if problem else _misspelt_time(match, zone)
    return ParsedDate(problem, start, end, better, Fix.SAFE, year=year, instant=instant)


def _missing_zone(match: re.Match[str]) -> tuple[str, int]:
    problem = "time zone is not Z or an offset" if match["zone"] else "time has no time zone"
    if match["joint"] == "T":
        return problem, match.end("joint")
    return f"{_NOT_JOINED}, and {problem}", match.start("joint")


def _misspelt_time(match: re.Match[str], zone: str) -> tuple[str, int, int | None]:
    if match["joint"] != "T":
        return _NOT_JOINED, *match.span("joint")
    if match["zone"] != zone:
        return "time zone is not written as Z or +hh:mm", match.start("zone"), None
    return "time is not written as hh:mm:ss", match.start("hour"), None


def _month_number(text: str) -> int:
    if text.isdigit():
        return int(text)
    names = enumerate(_MONTHS.split(), 1)
    return next((number for number, name in names if name.startswith(text.lower())), 0)


@lru_cache(maxsize=256)
def _read_zone(text: str) -> tuple[str, int]:
    """The zone as W3C Datetime writes it ("" if we cannot tell) and its offset in seconds."""
    text = text.partition("[")[0]
    if text.strip().upper() in ("Z", "UT", "UTC", "GMT"):
        return "Z", 0
    offset = re.search(r"([-+])([0-9]{1,2}?):?([0-9]{2})?(?:Z| [A-Z]+)?$", text)
    if not offset:
        return "", 0  # abbreviations such as CST and IST each name several zones
    hours, minutes = int(offset[2]), int(offset[3] or 0)
    if (hours or minutes) and (text.startswith("Z") or text.endswith(("Z", " UTC", " GMT"))):
        return "", 0  # two zones that disagree
    length = hours * 3600 + minutes * 60 if minutes < 60 else _LONGEST_OFFSET + 1
    return f"{offset[1]}{hours:02}:{minutes:02}", -length if offset[1] == "-" else length
