"""Reads the times, zones and lengths of time that a GM types."""

import re
import warnings
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import NoReturn
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones

from dateutil import parser
from tzlocal import get_localzone_name

from turnledger.domain.errors import Refusal, did_you_mean

LONGEST = timedelta(days=366)
_UNITS = {"weeks": "w|weeks?", "days": "d|days?", "hours": "h|hrs?|hours?", "minutes": "m|mins?|minutes?"}
_UNITS |= {"seconds": "s|secs?|seconds?"}
_DURATION = re.compile("".join(rf"(?:(?P<{unit}>\d{{1,7}})\s*(?:{words})\s*)?" for unit, words in _UNITS.items()))
_EXAMPLES = "Write it like `Friday 20:00`, `tomorrow 8pm`, `in 3 days` or `2030-03-29 20:00`."


def read_duration(text: str) -> timedelta:
    """A length of time such as `7d`, `36h`, `1 week` or `1d12h`."""
    words = text.strip().lower()
    found = _DURATION.fullmatch(f"1{words}" if words in ("week", "day", "hour") else words)
    length = timedelta(**{unit: int(n) for unit, n in found.groupdict().items() if n}) if found else None
    if not length or length > LONGEST:
        raise Refusal(f'"{text[:60]}" is not a length of time of up to a year.', "Write it like 7d, 36h or 90m.")
    return length


def read_zone(name: str | None) -> ZoneInfo:
    """A time zone by its name or its city. With no name, this computer's."""
    if not name:
        with suppress(LookupError, ValueError, OSError), warnings.catch_warnings(action="ignore"):
            return ZoneInfo((get_localzone_name() or "UTC").replace("Etc/UTC", "UTC"))
        raise Refusal("This computer's time zone has no name.", "Name a zone, such as Europe/London.")
    wanted = name.strip().replace(" ", "_").casefold()
    # Names such as EST never change to summer time, and Etc/GMT+1 is west of Greenwich, so they would mislead.
    zones = sorted(zone for zone in available_timezones() if "/" in zone and not zone.startswith("Etc/"))
    for zone in ("UTC", *zones):
        if wanted in (zone.casefold(), zone.rpartition("/")[2].casefold()):
            with suppress(ZoneInfoNotFoundError):
                return ZoneInfo(zone)
    near = did_you_mean(name, zones)
    raise Refusal(f'There is no time zone "{name[:60]}".{near}', "Name one like Europe/London, or UTC.")


def read_time(text: str, zone: ZoneInfo, now: datetime) -> datetime:
    """A time in the future, as the clocks in `zone` show it."""
    words, local_now = " ".join(text.split()), now.astimezone(zone)
    if words.lower().startswith("in "):
        return (now + read_duration(words[3:])).astimezone(zone).replace(microsecond=0)
    if re.search(r"(?<![\d./-])\d{1,2}[/.-]\d{1,2}(?:[/.-]\d+|\.)?\s", f"{words} "):
        raise Refusal(f'In "{words[:60]}", the day could be taken for the month.', _EXAMPLES)
    try:
        due = _parse(words, local_now)
        due = due.astimezone(zone) if due.tzinfo else due.replace(tzinfo=zone)
        ahead = due.astimezone(UTC) - now
    except (ValueError, ArithmeticError):
        raise Refusal(f'"{words[:60]}" cannot be read as a day and a time.', _EXAMPLES) from None
    if ahead <= timedelta(0):
        raise Refusal(f"{due:%Y-%m-%d %H:%M} has already passed in {zone.key}.", "A deadline is in the future.")
    if ahead > 100 * LONGEST:
        raise Refusal(f"{due:%Y-%m-%d} is more than 100 years ahead.")
    return due


def _parse(words: str, now: datetime) -> datetime:
    """The time that some words name. It has a zone only if they give an offset."""
    if re.fullmatch(r"\d{4}-?\d\d-?\d\d[T ]\d\d[\d:.,Z+-]*", words):
        with suppress(ValueError):
            return datetime.fromisoformat(words)
    words = words.lower().replace("noon", "12:00").replace("midnight", "23:59:59")
    if not re.search(r"\d:\d\d|\d\s*[ap]\.?m|\dh", words):
        raise Refusal(f'"{words[:60]}" gives no time of day.', _EXAMPLES)
    if offset := re.search(r"(?:gmt|utc) ?[+-]\d+", words):
        _refuse_zone(offset[0].upper())  # Libraries and people read its sign in opposite ways.
    wall_now = now.replace(tzinfo=None)
    day = wall_now.replace(hour=0, minute=0, second=0, microsecond=0) + timedelta(days="tomorrow" in words)
    rest = re.sub(r"\b(?:today|tonight|tomorrow|this|next)\b", " ", words)
    due = parser.parse(rest.upper(), default=day, tzinfos=_offset_only)
    names = parser.parserinfo()
    weekdays = {names.weekday(word) for word in re.findall("[a-z]+", rest)} - {None}
    if weekdays and weekdays != {due.weekday()}:
        raise Refusal(f"It cannot be both that day of the week and {due:%Y-%m-%d}, which is a {due:%A}.")
    has_month = any(names.month(word) for word in re.findall("[a-z]+", rest))
    if due > (now if due.tzinfo else wall_now) or re.search(r"\d{4}|today|tonight", words):
        return due
    # The words name something that comes round again, and mean the next time that it does.
    return due.replace(year=due.year + 1) if has_month else due + timedelta(days=7 if weekdays else 1)


def _offset_only(name: str | None, offset: int | None) -> int | None:
    """Accepts UTC and offsets. An abbreviation such as CST names several zones."""
    if name not in (None, "UTC", "Z"):
        _refuse_zone(name)
    return offset


def _refuse_zone(name: str) -> NoReturn:
    raise Refusal(f"A time zone cannot be given as {name} here.", "Give the zone apart, like Europe/London.")
