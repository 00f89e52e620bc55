"""Spreadsheets as collectives: the upload, its reading, and the dry run."""

import hashlib
import logging
from dataclasses import asdict, dataclass
from datetime import datetime
from io import BufferedIOBase
from tempfile import TemporaryFile
from typing import IO, Any, cast

from django.db import OperationalError, transaction
from django.utils import translation
from django.utils.translation import gettext as _

from operations.choices import Initiator
from operations.collectives import alerts, launching, population
from operations.collectives.choices import Kind, State
from operations.collectives.models import Anomaly, Collective, FilePart
from operations.collectives.screening import Findings, Screening
from operations.collectives.spreadsheets.reading import Sheet, weight
from slc.kernel import deaths, ticks
from slc.kernel.access.actors import SYSTEM, Actor
from slc.kernel.alerts.services import raise_alert
from slc.kernel.api.parsers import MEGABYTE
from slc.kernel.audit import trail
from slc.kernel.errors import Refusal

logger = logging.getLogger(__name__)

STEP = "collectives.files"
# A file of up to this size is read in the request, in a few seconds. A worker reads a larger one.
READ_AT_ONCE_BYTES = 8 * MEGABYTE
PART_BYTES = 4 * MEGABYTE
ERRORS_LISTED = 1000


@dataclass
class Trial:
    """What an import would do."""

    findings: Findings
    # The first of the refused rows, unsaved.
    errors: list[Anomaly]
    rows: int = 0
    refused: int = 0
    total: int = 0


@transaction.atomic
def dry_run(file: IO[bytes], *, now: datetime) -> Trial:
    sheet = Sheet(file)
    sheet.check_length()
    screening = Screening(sheet, now=now, preview=True)
    trial = Trial(screening.findings, [])
    for item in screening:
        trial.rows += 1
        if isinstance(item, population.Entry):
            trial.total += item.order.amount
        else:
            trial.refused += 1
            if trial.refused <= ERRORS_LISTED:
                trial.errors.append(item.as_anomaly())
    return trial


@transaction.atomic
def receive(
    file: IO[bytes], *, name: str, reference: str = "", actor: Actor, now: datetime
) -> tuple[Collective, bool]:
    """Take a file. Return its collective, and whether it is new.

    One uploaded in the admin stops at its preview. Without a reference it gets one made from its
    content, so that the same file leads to the same import.
    """
    size = weight(file)
    file.seek(0)
    digest = hashlib.file_digest(cast(BufferedIOBase, file), "sha256").digest()
    fields = {"kind": Kind.BATCH.value, "file_name": "".join(filter(str.isprintable, name)) or "?"}
    reference = reference or f"import-{digest.hex()[:16]}"
    collective, created = launching.register(reference, digest, fields, actor=actor, now=now)
    if not created:
        return collective, False
    file.seek(0)
    sheet = Sheet(file)
    sheet.check_length()
    if size <= READ_AT_ONCE_BYTES:
        _read(collective, sheet, now)
    else:
        file.seek(0)
        while part := file.read(PART_BYTES):
            FilePart.objects.create(collective=collective, content=part)
        ticks.wake(STEP)
    return collective, True


def read_next(*, now: datetime) -> int:
    """Read the oldest stored file that no other worker has, and return 1 if there was one."""
    waiting = Collective.objects.filter(state=State.READING).order_by("pk")
    claim = waiting.select_for_update(skip_locked=True, no_key=True)
    with transaction.atomic():
        pk = claim.values_list("pk", flat=True).first()
    if pk is None:
        return 0
    # The count must be committed first, so the row is claimed a second time.
    with deaths.counted(f"import {pk}") as is_fatal, transaction.atomic():
        collective = claim.filter(pk=pk).first()
        if collective and is_fatal:
            _give_up(collective, now)
        elif collective:
            _read_stored(collective, now)
    return 1 if collective else 0


def _give_up(collective: Collective, now: datetime) -> None:
    with translation.override(collective.language):
        cause = _("Each worker that read this file died, perhaps for lack of memory. Send it in parts.")
    _fail(collective.pk, cause, now)


def _read_stored(collective: Collective, now: datetime) -> None:
    with TemporaryFile() as file, translation.override(collective.language):
        for part in collective.parts.order_by("pk").values_list("content", flat=True).iterator(1):
            file.write(part)
        try:
            with transaction.atomic():
                _read(collective, Sheet(file), now)
                collective.parts.all().delete()
        except OperationalError:
            raise
        except Refusal as refusal:
            _fail(collective.pk, str(refusal), now)
        except Exception:
            # Tried again it would fail again, and no later file would be read.
            logger.exception("Import %s could not be read.", collective.pk)
            _fail(collective.pk, _("Reading failed unexpectedly. The worker's log has the cause."), now)


def _read(collective: Collective, sheet: Sheet, now: datetime) -> None:
    # A person's own key has no preview, but its import may come before an approver.
    screening = Screening(sheet, now=now, preview=collective.author != collective.created_by)
    population.freeze(collective, screening)
    collective.findings = asdict(screening.findings)
    if collective.initiator == Initiator.STAFF:
        collective.show()
        collective.save()
    else:
        launching.go_ahead(collective, actor=collective.actor, now=now)


def _fail(collective_id: Any, cause: str, now: datetime) -> None:
    collective = Collective.objects.get(pk=collective_id)
    collective.fail()
    collective.failure, collective.ended_at = cause, now
    collective.save()
    collective.parts.all().delete()
    trail.record("collective.unreadable", collective, actor=SYSTEM, now=now)
    raise_alert(alerts.UNREADABLE, collective.pk, now=now, collective=collective.pk)
