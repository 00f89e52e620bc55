"""Storing what arrives. Bytes are committed before they are acknowledged, opened or parsed."""

import hashlib
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import transaction

from operations.rail import alerts, dead_letters, selectors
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
        paths, failure = Directory().arrivals()[:BATCH], None
    except OSError as error:
        paths, failure = [], error
    taken = 0
    for path in paths:
        try:
            _take(path, now)
            taken += 1
        except FileNotFoundError:
            continue
        except OSError as error:
            failure = error
    if failure:
        raise_alert(alerts.UNREACHABLE, "inbound", now=now, error=str(failure))
    else:
        clear(alerts.UNREACHABLE, "inbound", now=now)
    return taken


def unread_about(file: File) -> list[str]:
    """Return the names of the returns to an outbound file that wait for a worker, or as dead letters."""
    waiting = File.objects.filter(direction=File.Direction.INBOUND, due_at__isnull=False).values_list("name")
    buried = selectors.open_dead_letters().order_by().values_list("file__name")
    names = []
    # The folder comes first: a return leaves it only once it is stored. Not every transport has one.
    with suppress(OSError):
        names += [path.name for path in Directory().arrivals()]
    names += [name for (name,) in waiting.union(buried)]
    return sorted(name for name in names if name.upper().startswith(f"{file.name.upper()}_"))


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
