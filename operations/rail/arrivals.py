"""Storing what arrives. Bytes are committed before they are acknowledged, opened or parsed."""

import hashlib
from datetime import datetime
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import transaction

from operations.rail import alerts, dead_letters, outages, outcomes, selectors
from operations.rail.archive import journal
from operations.rail.models import File, TransportName
from operations.rail.transports.base import Reply
from operations.rail.transports.directory import Directory
from slc.kernel import ticks
from slc.kernel.access.actors import NUCLEA, Actor
from slc.kernel.alerts.services import clear, raise_alert
from slc.kernel.audit import trail
from slc.nuclea.errors import Cause

BATCH = 200
MAX_MEGABYTES = 100
_KEPT_OF_AN_OVERSIZE_FILE = 65_536
# A cause of its own: the share works, so its alert must not stand in for the directory's others.
_STUCK = "arrival"


@transaction.atomic
def store(
    name: str, content: bytes, *, transport: str, actor: Actor, now: datetime, **fields: Any
) -> File | None:
    """Store an arrival for processing. Returns None if these same bytes have come under this name before."""
    printable = "".join(character if character.isprintable() else "?" for character in name[:255])
    file, created = File.objects.get_or_create(
        direction=File.Direction.INBOUND,
        name=printable,
        sha256=hashlib.sha256(content).hexdigest(),
        defaults={
            "content": content,
            "transport": transport,
            "state": File.State.RECEIVED,
            "created_at": now,
            "due_at": now,
            **fields,
        },
    )
    if not created:
        return None
    trail.record("file.received", file, actor=actor, now=now, name=file.name, sha256=file.sha256)
    journal.record(journal.Kind.RECEIVED, file, now=now)
    ticks.wake("rail.inbound")
    return file


def store_reply(name: str, kind: str, reply: Reply, *, now: datetime, **fields: Any) -> File | None:
    fields |= {"kind": kind, "signature": reply.signature}
    return store(name, reply.body, transport=TransportName.REST, actor=NUCLEA, now=now, **fields)


def collect(*, now: datetime) -> int:
    """Store what waits in the inbound folder, whatever the transport of orders, and return how many."""
    if not settings.SLC_EXCHANGE_DIR:
        return 0
    try:
        paths = Directory().arrivals()
    except OSError as error:
        outages.transport_failed("inbound", str(error), now=now)
        return 0
    clear(alerts.UNREACHABLE, "inbound", now=now)
    return _take_some(paths, now)


def unread_about(file: File) -> list[str]:
    """Return the names of the returns to an outbound file that wait for a worker, or as dead letters.

    Raises OSError if the file went by the directory and `inbound/` cannot be listed.
    """
    waiting = File.objects.filter(direction=File.Direction.INBOUND, due_at__isnull=False).values_list("name")
    buried = selectors.open_dead_letters().order_by().values_list("file__name")
    # The folder comes first: a return leaves it only once it is stored. Not every transport has one.
    try:
        names = [path.name for path in Directory().arrivals()]
    except OSError:
        if outcomes.went_by_directory(file):
            raise
        names = []
    names += [name for (name,) in waiting.union(buried)]
    return sorted(name for name in names if name.upper().startswith(f"{file.name.upper()}_"))


def _take_some(paths: list[Path], now: datetime) -> int:
    """A file that cannot be read or removed stays, so it must not count towards the batch."""
    taken, stuck = 0, False
    for path in paths:
        if taken == BATCH:
            return taken
        try:
            _take(path, now)
            taken += 1
        except FileNotFoundError:
            continue
        except OSError as error:
            raise_alert(alerts.UNREACHABLE, _STUCK, now=now, error=str(error))
            stuck = True
    if not stuck:
        clear(alerts.UNREACHABLE, _STUCK, now=now)
    return taken


def _take(path: Path, now: datetime) -> None:
    seen = path.stat()
    if seen.st_size > MAX_MEGABYTES * 2**20:
        _set_aside(path, now)
        return
    store(path.name, path.read_bytes(), transport=TransportName.DIRECTORY, actor=NUCLEA, now=now)
    journal.flush(now=now)
    # Removing it is the acknowledgement, so it comes only after the commit and the archive. Núclea uses a
    # name more than once, and a file that has replaced this one meanwhile stays for the next round.
    there = path.stat()
    if (there.st_ino, there.st_mtime_ns, there.st_size) == (seen.st_ino, seen.st_mtime_ns, seen.st_size):
        path.unlink()


def _set_aside(path: Path, now: datetime) -> None:
    kept = Directory().folder("oversize") / f"{path.stat().st_mtime_ns}-{path.name[:200]}"
    with path.open("rb") as stream, transaction.atomic():
        head = stream.read(_KEPT_OF_AN_OVERSIZE_FILE)
        if file := store(path.name, head, transport=TransportName.DIRECTORY, actor=NUCLEA, now=now):
            detail = f"Over the limit of {MAX_MEGABYTES} MB. It is kept whole in oversize/{kept.name}."
            dead_letters.bury(file, Cause.TOO_LARGE, detail, now=now)
    journal.flush(now=now)
    path.rename(kept)
