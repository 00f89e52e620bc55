"""What becomes of an outbound file and its records. Each function takes the file locked.

A record enters another file only from here, and only once Núclea definitely does not have it.
"""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime
from uuid import UUID

from django.conf import settings
from django.db.models import Exists, F, OuterRef

from operations import corrections
from operations.choices import Category
from operations.rail import alerts, moves, parking
from operations.rail.archive import journal
from operations.rail.models import Answer, File, Offer, RailState, Transfer, TransportName
from operations.rail.models.transfers import IN_FLIGHT
from slc.kernel.access.actors import NUCLEA, Actor
from slc.kernel.alerts.services import raise_alert
from slc.kernel.audit import trail
from slc.nuclea.codes import OUT_OF_WINDOW, REPEAT

# Núclea does not have it, so its records have gone back to the queue.
GIVEN_UP = (File.State.REFUSED, File.State.VOID)
# For an answers queryset. Sent again, such an answer would displace or contradict its notice's last word.
OVERTAKEN = Exists(Answer.objects.filter(notice=OuterRef("notice"), pk__gt=OuterRef("pk")))


def locked(file_id: int) -> File:
    return File.objects.select_for_update(no_key=True).get(pk=file_id)


def real_offers(file: File) -> list[Offer]:
    """Return the offers that may have reached Núclea."""
    return list(file.offers.exclude(outcome=Offer.Outcome.UNSENT).order_by("number"))


def went_by_directory(file: File) -> bool:
    return any(offer.transport == TransportName.DIRECTORY for offer in real_offers(file))


def refused_as_repeat(offers: Collection[Offer]) -> bool:
    """Tell whether Núclea said of one of these that it had seen the file before."""
    return any(REPEAT.intersection(offer.codes) for offer in offers)


def unanswered(file: File) -> list[UUID]:
    return list(file.transfers.filter(state__in=IN_FLIGHT).values_list("pk", flat=True))


def finish(file: File, state: str, *, actor: Actor, now: datetime, **data: object) -> None:
    """End the wait for a file: nothing more is offered or expected."""
    # Núclea numbered this request, so it can still say that the people who gave it up were told wrong.
    poll_at = now if state in GIVEN_UP and file.receipt else None
    file.update(state=state, due_at=None, expected_at=None, poll_at=poll_at, retransmit=False, error="")
    trail.record(f"file.{state}", file, actor=actor, now=now, **data)
    if state in GIVEN_UP:
        journal.record(journal.Kind.GIVEN_UP, file, now=now, state=state)


def acknowledge(file: File, *, actor: Actor, now: datetime, expected_at: datetime) -> None:
    """Núclea has the file. That is a successful send, so it clears its operations' counts."""
    if file.state not in (File.State.SEALED, File.State.SENDING):
        return
    file.update(
        state=File.State.SENT,
        expected_at=expected_at,
        error="",
        due_at=file.due_at if file.retransmit else None,
    )
    trail.record("file.sent", file, actor=actor, now=now)
    changes = {"attempts": 0, "codes": ""}
    moves.move(
        unanswered(file), "acknowledge", actor=actor, now=now, changes=changes, note={"file": file.name}
    )


def refuse_offer(file: File, codes: Collection[str], *, now: datetime, number: int | None = None) -> None:
    """Take a refusal of the whole file. An ERR does not say which offer it answers; REST does."""
    offers, codes = real_offers(file), sorted(codes)
    if number is None and any(
        offer.outcome == Offer.Outcome.REFUSED and offer.codes == codes for offer in offers
    ):
        # Two ERRs that say the same cannot be told from one that came twice, so they count once.
        return
    waiting = [one for one in offers if one.outcome != Offer.Outcome.REFUSED and number in (None, one.number)]
    if waiting:
        Offer.objects.filter(pk=waiting[0].pk).update(outcome=Offer.Outcome.REFUSED, codes=codes)
        trail.record("file.offer_refused", file, actor=NUCLEA, now=now, codes=codes)
        judge_refusals(file, now=now)


def judge_refusals(file: File, *, now: datetime) -> None:
    """Release the file's records if every offer of it was refused, and none as a repeat."""
    offers = real_offers(file)
    codes = sorted({code for offer in offers for code in offer.codes})
    all_refused = offers and all(offer.outcome == Offer.Outcome.REFUSED for offer in offers)
    if file.state != File.State.SENDING or not all_refused or refused_as_repeat(offers):
        return
    finish(file, File.State.REFUSED, actor=NUCLEA, now=now, codes=codes)
    if OUT_OF_WINDOW.intersection(codes):
        release(file, unanswered(file), actor=NUCLEA, now=now, due_at=now + moves.LONGEST_RETRY, codes=codes)
    elif file.category == Category.DOMICILE:
        release(file, [], actor=NUCLEA, now=now, due_at=now + moves.LONGEST_RETRY, codes=codes)
        raise_alert(alerts.ANSWERS_REFUSED, now=now, codes=" ".join(codes))
    else:
        _spend_attempt(file, codes, now)


def void(file: File, *, actor: Actor, now: datetime) -> None:
    """Núclea never had the file. Its records go back to the queue, with no attempt spent."""
    finish(file, File.State.VOID, actor=actor, now=now)
    release(file, unanswered(file), actor=actor, now=now, due_at=now)


def release(
    file: File,
    ids: Collection[UUID],
    *,
    actor: Actor,
    now: datetime,
    due_at: datetime,
    codes: Collection[str] = (),
) -> None:
    """Queue these operations again; and, once a file of domicile answers is given up, all of those."""
    changes = {"file_id": None, "due_at": due_at, "codes": " ".join(codes)}
    moves.move(
        ids, "requeue", actor=actor, now=now, changes=changes, note={"file": file.name, "codes": list(codes)}
    )
    if file.category == Category.DOMICILE:
        sending = file.domicile_answers.filter(state=Answer.State.SENDING)
        sending.filter(OVERTAKEN).update(state=Answer.State.SUPERSEDED)
        sending.update(state=Answer.State.QUEUED, file=None, due_at=due_at, codes=" ".join(codes))


def contradict(ids: Collection[UUID], *, source: File, now: datetime) -> None:
    """Lock these operations, stop everything that could pay them again, and alert."""
    if not ids:
        return
    # A reissue that is in a file may yet be offered, come back to the queue, or fail and open a case.
    reissues = moves.among(corrections.freeze(ids, actor=NUCLEA, now=now)).exclude(state=RailState.SETTLED)
    marked = list(dict.fromkeys([*ids, *reissues.values_list("pk", flat=True)]))
    moves.among(marked).update(contradicted=True)
    trail.record_many(
        "rail.contradicted", "operation", marked, actor=NUCLEA, now=now, data={"file": source.name}
    )
    raise_alert(alerts.CONTRADICTION, source.pk, now=now, file=source.name, operations=len(marked))


def report_unpaid(ids: Collection[UUID], *, reason: str, actor: Actor, now: datetime) -> None:
    """Open a case for each of these. It is frozen at once where Núclea may have paid that debt otherwise."""
    corrections.report_unpaid(ids, reason=reason, actor=actor, now=now)
    doubtful = moves.among(ids).filter(contradicted=True)
    corrections.freeze(list(doubtful.values_list("pk", flat=True)), actor=actor, now=now)


def _spend_attempt(file: File, codes: list[str], now: datetime) -> None:
    refused = file.transfers.filter(state=RailState.SENDING)
    refused.update(attempts=F("attempts") + 1)
    by_count: dict[int, list[UUID]] = defaultdict(list)
    for pk, attempts in refused.values_list("pk", "attempts"):
        by_count[attempts].append(pk)
    exhausted = []
    for attempts, ids in by_count.items():
        if attempts >= settings.SLC_TRANSMISSION_BUDGET:
            exhausted += ids
        else:
            release(file, ids, actor=NUCLEA, now=now, due_at=now + moves.retry_delay(attempts), codes=codes)
    parking.park(exhausted, Transfer.ParkReason.BUDGET, cause=file.name, codes=" ".join(codes), now=now)
