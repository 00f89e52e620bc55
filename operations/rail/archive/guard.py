"""Noticing a restore: the archive then has the page after the database's last."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from datetime import datetime
from functools import wraps
from typing import Any

from operations.rail.archive import storage
from operations.rail.archive.errors import ArchiveAhead, ArchiveFailed
from slc.kernel import db, trips
from slc.kernel.errors import Unavailable

RECHECK_SECONDS = 1

_POSITION = """
    SELECT coalesce(max(number), 0), EXISTS (SELECT FROM archive_entry WHERE page_id IS NOT NULL)
    FROM archive_page
"""
# A restore brings another server, another database or another table, so it changes one of these.
_INCARNATION = """
    SELECT (pg_postmaster_start_time(), oid, pg_relation_filenode('archive_page'))::text
    FROM pg_database WHERE datname = current_database()
"""

_replaying = ContextVar("replaying", default=False)
# For the archive and the incarnation that this process last found level: when it asked.
_level: dict[tuple[Any, ...], float] = {}
_rechecking = threading.Lock()


def is_on() -> bool:
    return storage.is_configured() and not _replaying.get()


@contextmanager
def replaying() -> Iterator[None]:
    """Let recovery use the paused services, and keep what it repeats out of the archive."""
    token = _replaying.set(True)
    try:
        yield
    finally:
        _replaying.reset(token)


def position() -> int:
    """Return the number of the database's last page."""
    return db.query(_POSITION)[0][0]


def verify() -> None:
    """Ask the archive now. Raises `ArchiveAhead` or `ArchiveFailed`."""
    [(last, unwritten)] = db.query(_POSITION)
    # Another worker may have added that page just now; but then it committed the row first.
    if storage.has(last + 1) and position() <= last:
        _level.clear()
        raise ArchiveAhead
    if (written := last - unwritten) and not storage.has(written):
        raise ArchiveFailed(f"It lacks {storage.name_of(written)}: it is another archive, or is not mounted.")


def require_level() -> None:
    """Raise `Unavailable` unless the database knows all that the archive does. It costs one query.

    While the archive is out of reach, a database that was level stays so until it is restored.
    """
    if is_on():
        trips.ask(level_question())


def level_question() -> trips.Question[None]:
    """`require_level`, to be asked along with other things."""
    return trips.Question(_INCARNATION, (), _require_level)


def _require_level(incarnation: str) -> None:
    if not is_on():
        return
    key = (storage.current(), incarnation)
    asked_at = _level.get(key)
    if asked_at is None:
        verify()
        _level.clear()
        _level[key] = time.monotonic()
    # One thread asks again and the others go on, so that a silent archive holds up one request at most.
    elif time.monotonic() - asked_at >= RECHECK_SECONDS and _rechecking.acquire(blocking=False):
        try:
            with suppress(ArchiveFailed):
                verify()
            _level[key] = time.monotonic()
        finally:
            _rechecking.release()


def is_level() -> bool:
    try:
        require_level()
    except Unavailable:
        return False
    return True


def pausing(work: Callable[[datetime], int]) -> Callable[[datetime], int]:
    """Make a step wait while the archive is ahead, or fails it. The step `archive.watch` alerts."""

    @wraps(work)
    def step(now: datetime) -> int:
        try:
            require_level()
            return work(now)
        except (ArchiveAhead, ArchiveFailed):
            return 0

    return step
