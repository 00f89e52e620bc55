"""The domicile leg ends: Núclea is told what became of each notice (ASLC023, 025 and 033)."""

import logging
from collections.abc import Collection, Sequence
from datetime import datetime
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from operations import corrections, lifecycle
from operations.choices import Category, Reason, State
from operations.rail import alerts, moves, outcomes
from operations.rail.archive import guard
from operations.rail.models import Answer, File, RailState
from operations.rail.sealing import OUTAGES, Sealer
from slc.kernel import db
from slc.kernel.access.actors import NUCLEA, SYSTEM, Actor
from slc.kernel.alerts.services import clear, keep, raise_alert
from slc.kernel.audit import trail
from slc.kernel.errors import Conflict, Invalid
from slc.nuclea import domicile
from slc.nuclea.codes import OCCURRENCES, OUT_OF_WINDOW, PAID, REPEAT, SCHEDULED
from slc.nuclea.products import PRODUCTS
from slc.nuclea.values import Accepted, Refused, control_numbers

logger = logging.getLogger(__name__)

FAILURE_CODES = sorted(OCCURRENCES.keys() - {PAID, SCHEDULED})


def owe(ids: Collection[UUID], occurrence: str, *, now: datetime) -> None:
    """Queue the last word on these notices. It replaces any earlier answer that Núclea has not taken."""
    guard.require_level()
    stale = Answer.objects.filter(notice__in=ids, state__in=[Answer.State.QUEUED, Answer.State.REFUSED])
    stale.update(state=Answer.State.SUPERSEDED)
    Answer.objects.bulk_create(Answer(notice_id=pk, occurrence=occurrence, due_at=now) for pk in ids)


@transaction.atomic
def decline(operation_id: UUID, *, code: str, actor: Actor, now: datetime) -> None:
    """Give up a queued notice, and answer Núclea with a failure code."""
    if code not in FAILURE_CODES:
        raise Invalid(
            "failure_code", _("Use one of these codes: %(codes)s.") % {"codes": ", ".join(FAILURE_CODES)}
        )
    if lifecycle.locked([operation_id], Q(category=Category.DOMICILE)):
        queued = moves.among([operation_id]).filter(state=RailState.QUEUED)
        if queued.update(occurrence=code):
            owe([operation_id], code, now=now)
            corrections.withdraw([operation_id], reason=Reason.RETURNED, actor=actor, now=now)
            return
    raise Conflict(_("Only a domicile notice that waits in the queue can be answered with a failure."))


@transaction.atomic
def send_again(answers: QuerySet[Answer], *, actor: Actor, now: datetime) -> int:
    """Queue refused answers again, under new control numbers."""
    refused = Answer.objects.filter(pk__in=answers.values("pk"), state=Answer.State.REFUSED)
    found = list(refused.order_by("pk").select_for_update())
    if not found:
        raise Conflict(_("Only a refused answer can be sent again."))
    for answer in found:
        owe([answer.notice_id], answer.occurrence, now=now)
    trail.record_many(
        "rail.answer_resent", "operation", [one.notice_id for one in found], actor=actor, now=now
    )
    return len(found)


def seal_next(sealer: Sealer) -> int:
    """Seal a file for each product. One that cannot be built alerts, and holds up no other."""
    done, failures = 0, {}
    for product in PRODUCTS:
        try:
            done += _seal(product, sealer)
        except OUTAGES:
            raise
        except Exception as error:
            logger.exception("A file of %s answers could not be built.", product)
            failures[product] = {"category": product, "error": type(error).__name__}
    keep(alerts.ANSWERS_NOT_SEALED, failures, now=sealer.now)
    return done


def unanswered(file: File) -> bool:
    return (
        file.category == Category.DOMICILE
        and file.domicile_answers.filter(state=Answer.State.SENDING).exists()
    )


def apply_verdicts(
    original: File, accepted: Sequence[Accepted], refused: Sequence[Refused], *, now: datetime
) -> dict[str, str]:
    """Apply a RET to a locked file of answers. A paid notice closes once Núclea has taken its answer."""
    numbers = control_numbers(accepted, refused)
    ours = Answer.objects.filter(db.AnyOf("control_number", numbers))
    known = set(ours.values_list("control_number", flat=True))
    taken = Answer.objects.filter(db.AnyOf("control_number", [record.control_number for record in accepted]))
    paid = list(taken.filter(occurrence=PAID).values_list("notice", flat=True))
    taken.update(state=Answer.State.ACCEPTED, file=original, codes="")
    lifecycle.close(lifecycle.among(paid).filter(state=State.VALIDEE), actor=NUCLEA, now=now)
    for record in refused:
        if not REPEAT.intersection(record.codes):
            _refuse(original, record, now)
    if accepted and not Answer.objects.filter(state=Answer.State.REFUSED).exists():
        clear(alerts.ANSWERS_REFUSED, now=now)
    return {number: "We never sent this control number." for number in numbers if number not in known}


def _refuse(original: File, record: Refused, now: datetime) -> None:
    codes = " ".join(record.codes)
    answer = original.domicile_answers.filter(
        control_number=record.control_number, state=Answer.State.SENDING
    )
    answer.filter(outcomes.OVERTAKEN).update(state=Answer.State.SUPERSEDED, codes=codes)
    if OUT_OF_WINDOW.intersection(record.codes):
        answer.update(state=Answer.State.QUEUED, file=None, due_at=now + moves.LONGEST_RETRY, codes=codes)
    elif answer.update(state=Answer.State.REFUSED, codes=codes):
        raise_alert(alerts.ANSWERS_REFUSED, now=now, codes=codes)


@transaction.atomic
def _seal(product: str, sealer: Sealer) -> int:
    due = Answer.objects.filter(state=Answer.State.QUEUED, due_at__lte=sealer.now, notice__product=product)
    claim = due.order_by("pk").select_for_update(of=["self"], skip_locked=True)
    fields = ("control_number", "notice__operation__reference", "notice__principal", "notice__administered")
    rows = list(
        claim.values_list("pk", "notice", "notice__operation__amount", "occurrence", *fields)[
            : settings.SLC_RECORDS_PER_FILE
        ]
    )
    if not rows:
        return 0
    records = [domicile.Answer(row[4], row[5], row[6], row[7], (row[3],)) for row in rows]
    file = sealer.file(
        PRODUCTS[product].answer_code,
        lambda header: domicile.write_answers(header, records),
        version=settings.SLC_RSFN_ENVELOPE_VERSION,
        category=Category.DOMICILE,
        members=[row[1] for row in rows],
        total=sum(row[2] for row in rows),
    )
    Answer.objects.filter(db.AnyOf("pk", [row[0] for row in rows])).update(
        state=Answer.State.SENDING, file=file
    )
    trail.record_many(
        "rail.answered", "operation", file.members, actor=SYSTEM, now=sealer.now, data={"file": file.name}
    )
    return len(rows)
