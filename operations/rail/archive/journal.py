"""Writing to the archive. A fact is recorded in the transaction that makes it true, and flushed after."""

from datetime import datetime, timedelta
from typing import Any

from django.db import transaction

from operations.rail.archive import alerts, counters, guard, pages, storage
from operations.rail.archive.errors import ArchiveAhead, ArchiveFailed
from operations.rail.archive.models import Entry, Page
from operations.rail.models import File
from slc.kernel import db
from slc.kernel.alerts.services import clear, open_alerts, raise_alert
from slc.kernel.errors import Conflict

Kind = Entry.Kind

LOCK = "archive"
ENTRIES_PER_PAGE = 200
MARK_EVERY = timedelta(minutes=1)


def record(kind: str, file: File | None = None, /, *, now: datetime, **data: Any) -> None:
    """Queue a fact. Call it while holding the locks under which it came true, so that facts keep order."""
    if guard.is_on():
        Entry.objects.create(kind=kind, file=file, data=data, occurred_at=now)


def flush(*, now: datetime) -> None:
    """Return once every committed fact is in the archive. Call it outside a transaction.

    Raises `ArchiveAhead` or `ArchiveFailed`; then nothing may leave or be acknowledged.
    """
    if not (guard.is_on() and Entry.objects.exists()):
        return
    # The lock's holder may be stuck in a write, and every worker would then queue behind it.
    storage.require_answer()
    with db.session_lock(LOCK, wait=True):
        more = True
        while more and (entries := _waiting()):
            # A page that was left unwritten holds what it held, so newer facts need another.
            more = entries[0].page is not None or len(entries) == ENTRIES_PER_PAGE
            guard.verify()
            _write(entries, now)


def watch(*, now: datetime) -> None:
    """Flush what no one else has, note the counters when they have moved, and keep the alerts true."""
    if not guard.is_on():
        return
    try:
        guard.verify()
        if _needs_a_mark(now):
            record(Kind.MARK, now=now)
        flush(now=now)
    except ArchiveAhead:
        raise_alert(alerts.AHEAD, now=now)
        clear(alerts.FAILED, now=now)
    except ArchiveFailed as error:
        raise_alert(alerts.FAILED, now=now, error=error.cause)
    else:
        open_alerts().filter(type__in=[alerts.AHEAD.code, alerts.FAILED.code]).update(cleared_at=now)


def start_over(*, now: datetime) -> None:
    """Go on in an empty archive, because the old one is lost. No earlier backup can be used afterwards."""
    with db.session_lock(LOCK, wait=True):
        last = guard.position()
        if not last or storage.has(last) or storage.has(last + 1):
            raise Conflict("This archive is the database's own, so there is nothing to start over.")
        record(Kind.MARK, now=now)
        _write(_waiting(), now)


def _waiting() -> list[Entry]:
    queue = Entry.objects.select_related("file", "page").defer("file__content", "file__members")
    entries = list(queue.order_by("page", "pk")[:ENTRIES_PER_PAGE])
    return [entry for entry in entries if entry.page_id == entries[0].page_id]


def _write(entries: list[Entry], now: datetime) -> None:
    page, rows = entries[0].page, Entry.objects.filter(pk__in=[entry.pk for entry in entries])
    if page is None:
        with transaction.atomic():
            page = Page.objects.create(number=guard.position() + 1, created_at=now, counters=counters.read())
            rows.update(page=page)
    pages.write(page, entries)
    rows.delete()


def _needs_a_mark(now: datetime) -> bool:
    last = Page.objects.order_by("number").last()
    if last and now - last.created_at < MARK_EVERY:
        return False
    return (last is None or last.counters != counters.read()) and not Entry.objects.exists()
