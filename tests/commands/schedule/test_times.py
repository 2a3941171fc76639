"""Times and zones as a GM types them. It is Wednesday 27 March 2030 at 12:00 UTC, and clocks change on the 31st."""

from datetime import UTC, datetime, timedelta

import pytest

from turnledger.commands import Refusal
from turnledger.commands.schedule.times import read_duration, read_time, read_zone

NOW = datetime(2030, 3, 27, 12, tzinfo=UTC)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Friday 20:00", "2030-03-29T20:00:00+01:00"),
        ("fri at 8pm", "2030-03-29T20:00:00+01:00"),
        ("Wednesday 13:00", "2030-04-03T13:00:00+02:00"),
        ("Wednesday 13:01", "2030-03-27T13:01:00+01:00"),
        ("Sunday noon", "2030-03-31T12:00:00+02:00"),
        ("Friday midnight", "2030-03-29T23:59:59+01:00"),
        ("next Monday 9 am", "2030-04-01T09:00:00+02:00"),
        ("tomorrow 8:30 PM", "2030-03-28T20:30:00+01:00"),
        ("9:00", "2030-03-28T09:00:00+01:00"),
        ("5 April 20:00", "2030-04-05T20:00:00+02:00"),
        ("January 2, 8pm", "2031-01-02T20:00:00+01:00"),
        ("Friday 5 April 2030 20:00", "2030-04-05T20:00:00+02:00"),
        ("in 3 days", "2030-03-30T13:00:00+01:00"),
        ("2030-04-05 20:00", "2030-04-05T20:00:00+02:00"),
        ("2030-04-05T20:00:00Z", "2030-04-05T22:00:00+02:00"),
        ("2030-04-05T20:00-04:00", "2030-04-06T02:00:00+02:00"),
        ("Friday 20:00 UTC", "2030-03-29T21:00:00+01:00"),
    ],
)
def test_a_time_is_the_next_that_the_words_can_mean(typed, meant):
    assert read_time(typed, read_zone("berlin"), NOW).isoformat() == meant


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        ("Friday", "no time of day"),
        ("2030-04-05", "no time of day"),
        ("05/04 20:00", "taken for the month"),
        ("20:00 5.4.2030", "taken for the month"),
        ("Friday 20:00 CST", "time zone cannot be given"),
        ("Friday 20:00 GMT+1", "time zone cannot be given"),
        ("Friday 6 April 2030 20:00", "cannot be both"),
        ("today 9:00", "already passed"),
        ("2029-04-05 20:00", "already passed"),
        ("Fryday 20:00", "cannot be read"),
        ("Friday 25:00", "cannot be read"),
        ("9999-12-31T23:00", "years ahead"),
    ],
)
def test_a_time_that_is_past_or_in_doubt_is_refused(typed, why):
    with pytest.raises(Refusal, match=why):
        read_time(typed, read_zone("Europe/Berlin"), NOW)


def test_lengths_of_time_and_zones():
    assert {read_duration(text) for text in ("7d", "1 week", "week", "168H", "6 days 24 hours")} == {timedelta(days=7)}
    assert (read_zone("new york").key, read_zone("utc").key) == ("America/New_York", "UTC")
    for text in ("", "0d", "7", "-1d", "1 month", "400d"):
        with pytest.raises(Refusal, match="not a length of time"):
            read_duration(text)
    with pytest.raises(Refusal, match='Did you mean "Europe/London"'):
        read_zone("Europe/Londn")
