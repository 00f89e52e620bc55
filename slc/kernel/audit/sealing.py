"""Sealing the trail, behind its writers and without a lock that they share.

An id is drawn before its transaction commits, so a range of ids may still fill in. But a writer locks
the table before it draws one. So we read the last id drawn, then note who holds that lock, and seal up
to that id only when all of them have ended.
"""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import transaction

from slc.kernel import clock, db
from slc.kernel.audit import chain
from slc.kernel.audit.models import DailySeal, Entry, Horizon, Seal
from slc.kernel.outbox.publishing import announce

CHANNEL = "slc.audit"
BATCH_SIZE = 50_000

_LAST_ID_DRAWN = "SELECT coalesce(pg_sequence_last_value(pg_get_serial_sequence('audit_entry', 'id')), 0)"

_WRITERS = """
    SELECT virtualtransaction FROM pg_locks
    WHERE database = (SELECT oid FROM pg_database WHERE datname = current_database())
      AND relation = 'audit_entry'::regclass AND mode = 'RowExclusiveLock'
      AND pid IS DISTINCT FROM pg_backend_pid()
"""

# Binary forms and a quoted row, so that no session setting changes a hash and no field runs into the next.
_MEASURE = """
    SELECT count(*),
           encode(sha256(coalesce(string_agg(hash, '' ORDER BY id), '')), 'hex'),
           coalesce(string_agg(int8send(id) || substr(hash, 1, 4), '' ORDER BY id), '')
    FROM (
        SELECT id, sha256(
            int8send(id) || timestamptz_send(occurred_at)
            || convert_to(ROW(actor, action, subject_type, subject_id, data)::text, 'UTF8')
        ) AS hash
        FROM audit_entry WHERE id BETWEEN %s AND %s ORDER BY id OFFSET 0
    ) hashed
"""


@dataclass(frozen=True)
class Measure:
    entries: int
    content: str
    fingerprints: bytes


def measure(first_id: int, last_id: int) -> Measure:
    """Hash the entries that are now in that range."""
    [(entries, content, fingerprints)] = db.query(_MEASURE, [first_id, last_id])
    return Measure(entries, content, bytes(fingerprints))


def head() -> chain.Link:
    latest = Seal.objects.defer("fingerprints").order_by("number").last()
    return latest.link if latest else chain.ORIGIN


@transaction.atomic
def seal_next(*, now: datetime) -> int:
    """Seal one batch, and publish the days that it completes. Returns 0 unless it is worth running again."""
    db.lock("audit seals")
    horizon = Horizon.objects.first() or _take_horizon(now)
    if horizon.writers and not set(horizon.writers).isdisjoint(_writers()):
        return 0
    latest = head()
    waiting = Entry.objects.filter(pk__gt=latest.last_id, pk__lte=horizon.last_id).order_by("pk")
    if first := waiting.values_list("pk", flat=True).first():
        latest = _seal(latest, min(first + BATCH_SIZE - 1, horizon.last_id), now)
        if latest.last_id < horizon.last_id:
            return 1
    horizon.delete()
    published = _publish_days(latest, before=horizon.taken_at, now=now)
    # A day that ended while this horizon was being sealed needs a new one, and so does a new backlog.
    day_ended = clock.day_of(horizon.taken_at) < clock.day_of(now)
    return published or int(day_ended or _last_id_drawn() - horizon.last_id > BATCH_SIZE)


def _take_horizon(now: datetime) -> Horizon:
    last_id = _last_id_drawn()
    return Horizon.objects.create(last_id=last_id, writers=_writers(), taken_at=now)


def _last_id_drawn() -> int:
    [(last_id,)] = db.query(_LAST_ID_DRAWN)
    return last_id


def _writers() -> list[str]:
    return [writer for (writer,) in db.query(_WRITERS)]


def _seal(latest: chain.Link, last_id: int, now: datetime) -> chain.Link:
    found = measure(latest.last_id + 1, last_id)
    link = latest.followed_by(last_id=last_id, entries=found.entries, content=found.content)
    Seal.objects.create(**vars(link), fingerprints=found.fingerprints, sealed_at=now)
    return link


def _publish_days(latest: chain.Link, *, before: datetime, now: datetime) -> int:
    if published := DailySeal.objects.order_by("day").last():
        start = published.day + timedelta(days=1)
    elif oldest := Entry.objects.order_by("pk").first():
        start = clock.day_of(oldest.occurred_at)
    else:
        return 0
    days = [start + timedelta(days=count) for count in range((clock.day_of(before) - start).days)]
    for day in days:
        DailySeal.objects.create(day=day, number=latest.number, digest=latest.digest, published_at=now)
        data = {"day": day, "seal": latest.number, "last_entry": latest.last_id, "digest": latest.digest}
        announce(CHANNEL, "audit.day_sealed", data, now=now)
    return len(days)
