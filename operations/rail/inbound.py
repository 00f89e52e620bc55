"""Processing stored arrivals. Each ends processed or as a dead letter, and none holds up its neighbours."""

import logging
from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Any, TypeVar

from django.db import InterfaceError, OperationalError, connection, transaction
from django.db.models import QuerySet

from custody.errors import CustodyUnavailable
from operations.rail import causes, dead_letters, moves, opening, outages
from operations.rail.archive import journal
from operations.rail.models import File
from slc.kernel import deaths
from slc.kernel.errors import Unavailable
from slc.nuclea import clearing, disputes, rsfn
from slc.nuclea.errors import Cause, WireError
from slc.nuclea.names import FileName

logger = logging.getLogger(__name__)

BATCH = 20

Handler = Callable[[Any, File, datetime], Mapping[str, str] | None]
H = TypeVar("H", bound=Handler)
_HANDLERS: dict[type, Handler] = {}
_MESSAGES: dict[type, str] = {
    clearing.Position: "SLC0001",
    clearing.GrossSettlement: "SLC0005",
    disputes.DisputeReceipt: "SLC0002R1",
    disputes.DisputeNotice: "SLC0002R2",
    disputes.DisputeError: "SLC0002E",
    rsfn.TransmissionError: "GEN0004",
    rsfn.FileAvailable: "GEN0015",
}


class Unmatched(Exception):
    """A sound document that fits nothing that we know. It becomes a dead letter with this message."""


def handles(kind: type) -> Callable[[H], H]:
    """Register `handler(document, file, now)` for a type of document.

    It runs in one transaction, and must change nothing when the document comes again. It may return the
    cause of each record that it could not apply, by the record's key; those are kept for review.
    """

    def register(handler: H) -> H:
        _HANDLERS[kind] = handler
        return handler

    return register


def process_due(*, now: datetime) -> int:
    due = File.objects.filter(direction=File.Direction.INBOUND, due_at__lte=now).order_by("pk")
    done, refusal = 0, None
    for pk in due.values_list("pk", flat=True)[:BATCH]:
        session = connection.connection
        try:
            with deaths.counted(f"inbound {pk}") as is_fatal:
                done += _give_up(pk, now) if is_fatal else process(pk, now=now)
        except OperationalError as error:
            # The step's locks went with a lost session. A deadlock or a time-out may be this file's alone.
            if session.closed:
                raise
            refusal = error
    if refusal:
        # The file stays due, and the step alerts if it keeps failing.
        raise refusal
    return done


@transaction.atomic
def process(file_id: int, *, now: datetime) -> bool:
    """Process one stored arrival, unless another worker has it, and tell whether it was dealt with."""
    file = _waiting(file_id).select_for_update(skip_locked=True, no_key=True).first()
    if file is None:
        return False
    try:
        with transaction.atomic():
            leftovers = _apply(file, now)
    except CustodyUnavailable as error:
        file.update(error=str(error), due_at=now + moves.FIRST_RETRY)
        outages.custody_failed(error, now=now)
    except (OperationalError, InterfaceError, Unavailable):
        raise
    except WireError as error:
        dead_letters.bury(file, error.cause_code, error.message, now=now)
    except Unmatched as error:
        dead_letters.bury(file, causes.UNMATCHED, str(error), now=now)
    except Exception as error:
        logger.exception("Inbound file %s could not be processed.", file.pk)
        dead_letters.bury(file, causes.INTERNAL, f"An internal error: {type(error).__name__}.", now=now)
    else:
        journal.record(journal.Kind.PROCESSED, file, now=now)
        if leftovers:
            dead_letters.bury_records(file, leftovers, now=now)
        else:
            dead_letters.mark_processed(file, now=now)
    return True


def _waiting(file_id: int) -> QuerySet[File]:
    return File.objects.filter(pk=file_id, state=File.State.RECEIVED)


@transaction.atomic
def _give_up(file_id: int, now: datetime) -> bool:
    file = _waiting(file_id).defer("content").select_for_update(skip_locked=True, no_key=True).first()
    if file:
        detail = f"{deaths.MOST} workers died while reading it. They may lack memory, or custody may hang."
        dead_letters.bury(file, causes.INTERNAL, detail, now=now)
    return file is not None


def _apply(file: File, now: datetime) -> Mapping[str, str] | None:
    document = opening.read(file)
    handler = _HANDLERS.get(type(document))
    if handler is None:
        raise WireError(Cause.UNKNOWN_DOCUMENT, f"Núclea does not send us a {type(document).__name__}.")
    name = getattr(getattr(document, "header", document), "name", None)
    if not file.kind:
        file.update(kind=name.code + name.suffix if isinstance(name, FileName) else _MESSAGES[type(document)])
    return handler(document, file, now)
