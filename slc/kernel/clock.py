"""Business time. Views, commands and steps read it once and pass it to the rules as `now`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from django.conf import settings

SAO_PAULO = ZoneInfo("America/Sao_Paulo")


def _running() -> datetime:
    wall = datetime.now(UTC)
    if settings.SLC_CLOCK_FILE is None:
        return wall
    # The demo's processes share one file, which holds the seconds to add to the wall clock.
    with open(settings.SLC_CLOCK_FILE, "rb", buffering=0) as file:
        return wall + timedelta(seconds=float(file.read(64)))


_sources: list[Callable[[], datetime]] = [_running]


def now() -> datetime:
    """Return the business time, in São Paulo."""
    return _sources[-1]().astimezone(SAO_PAULO)


def day_of(instant: datetime) -> date:
    """Return the date in São Paulo at that instant."""
    return instant.astimezone(SAO_PAULO).date()


def at(day: date, hour: time = time.min) -> datetime:
    """Return the instant of that hour of that day in São Paulo."""
    return datetime.combine(day, hour, SAO_PAULO)


def has_been_quiet(since: date, today: date, *, days: int, following: Callable[[date], date]) -> bool:
    """Tell whether so many whole working days lie between the two. With 0 days it never has.

    `following` gives the first working day after a day.
    """
    for _quiet in range(days):
        since = following(since)
        if since >= today:
            return False
    return days > 0


@contextmanager
def driven_by(source: Callable[[], datetime]) -> Iterator[None]:
    """Let a test tell the time, in every thread of this process."""
    _sources.append(source)
    try:
        yield
    finally:
        _sources.remove(source)
