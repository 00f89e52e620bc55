"""What the banks did with each payment: ASLC028, 030 and 034, or REST's report."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import partial
from typing import NamedTuple
from uuid import UUID

from django.db import transaction

from operations.choices import TO_NUCLEA, Reason
from operations.lifecycle import locked
from operations.rail import dead_letters, moves, outcomes
from operations.rail.inbound import handles
from operations.rail.models import DeadLetter, EarlyResult, File, RailState, Transfer
from operations.rail.models.transfers import IN_FLIGHT
from operations.rail.opening import Report
from slc.kernel import db
from slc.kernel.access.actors import NUCLEA
from slc.nuclea import acquirer
from slc.nuclea.codes import OCCURRENCES, PAID, SCHEDULED
from slc.nuclea.values import Result

# A result waits this long for its RET before a person is asked. It is still applied if the RET comes later.
PATIENCE = timedelta(hours=24)
UNKNOWN_NULIQUID = "No operation of ours has this NUliquid."

_ACCEPTED = RailState.ACCEPTED.value


class Owner(NamedTuple):
    id: UUID
    state: str
    amount: int
    occurrence: str
    later_occurrence: str


@handles(acquirer.Results)
def take_results(document: acquirer.Results, arrival: File, now: datetime) -> dict[str, str]:
    arrival.update(category=document.header.product.name, records=len(document.results))
    return _apply(document.results, arrival, now)


@handles(Report)
def take_report(report: Report, arrival: File, now: datetime) -> dict[str, str]:
    arrival.update(records=len(report.results))
    return _apply([result for result in report.results if result.occurrences], arrival, now)


def owners(nuliquids: Sequence[str]) -> dict[str, Owner]:
    """Return the transfer that has each of these NUliquids.

    RETs and results take turns from here to their commit. Otherwise a result could be set aside as early
    just as its RET, which does not see it yet, goes through.
    """
    db.lock("rail nuliquids")
    rows = db.query(
        "SELECT nuliquid, operation_id, state, amount, occurrence, later_occurrence FROM rail_transfer "
        "WHERE nuliquid = ANY(%s) AND nuliquid > '' AND category <> 'DOMICILE'",
        [db.array(nuliquids)],
    )
    return {nuliquid: Owner(*row) for nuliquid, *row in rows}


def apply_early(nuliquids: list[str], *, now: datetime) -> None:
    """Apply the results that were waiting for these NUliquids."""
    if not EarlyResult.objects.exists():
        return
    waiting = EarlyResult.objects.filter(db.AnyOf("nuliquid", nuliquids))
    by_file: dict[int, list[Result]] = defaultdict(list)
    for file_id, nuliquid, occurrences in waiting.order_by("pk").values_list(
        "file", "nuliquid", "occurrences"
    ):
        by_file[file_id].append(Result(nuliquid, tuple(occurrences)))
    waiting.delete()
    for file in File.objects.filter(pk__in=by_file).order_by("pk"):
        if leftovers := _apply(by_file[file.pk], file, now):
            dead_letters.bury_records(file, leftovers, now=now)


def report_orphans(*, now: datetime) -> int:
    """Keep for review the early results that no RET is left to explain, and return how many files."""
    if not EarlyResult.objects.exists():
        return 0
    files = File.objects.filter(pk__in=EarlyResult.objects.values("file"), dead_letter=None, due_at=None)
    if _a_verdict_is_awaited():
        files = files.filter(created_at__lte=now - PATIENCE)
    reported = 0
    for pk in files.values_list("pk", flat=True):
        with transaction.atomic():
            # In the order of a RET, which holds this lock when it reaches the file of its early results.
            db.lock("rail nuliquids")
            file = outcomes.locked(pk)
            orphans = dict.fromkeys(file.early_results.values_list("nuliquid", flat=True), UNKNOWN_NULIQUID)
            if orphans:
                dead_letters.bury_records(file, orphans, now=now)
                reported += 1
    return reported


def _a_verdict_is_awaited() -> bool:
    return Transfer.objects.filter(state__in=IN_FLIGHT, category__in=TO_NUCLEA).exists()


def _apply(results: Sequence[Result], source: File, now: datetime) -> dict[str, str]:
    known = owners([result.nuliquid for result in results])
    leftovers: dict[str, str] = {}
    early, scheduled = [], []
    outcome: dict[UUID, str] = {}
    contradicted: dict[UUID, str] = {}
    for result in results:
        owner = known.get(result.nuliquid)
        if owner is None:
            early.append(result)
        elif cause := _fault(result, owner):
            leftovers[result.nuliquid] = cause
        elif (code := _deciding(result.occurrences)) == SCHEDULED:
            if not owner.occurrence:
                scheduled.append(owner.id)
        elif owner.state == _ACCEPTED and owner.id not in outcome:
            outcome[owner.id] = code
        elif (outcome.get(owner.id, owner.occurrence) == PAID) != (
            code == PAID
        ) and not owner.later_occurrence:
            contradicted[owner.id] = code
    moves.among(scheduled).update(occurrence=SCHEDULED)
    _record(outcome, contradicted, source, now)
    return leftovers | _keep_early(early, source)


def _fault(result: Result, owner: Owner) -> str:
    codes = set(result.occurrences)
    # Reading an unknown code as a failure would let staff pay it again.
    if (
        not codes
        or not codes <= OCCURRENCES.keys()
        or (codes & {PAID, SCHEDULED} and codes - {PAID, SCHEDULED})
    ):
        return f"Its occurrences ({' '.join(result.occurrences)}) do not say whether it was paid."
    if result.amount not in (None, owner.amount):
        return "Its amount is not the operation's."
    return ""


def _deciding(occurrences: tuple[str, ...]) -> str:
    return PAID if PAID in occurrences else occurrences[0]


def _record(outcome: dict[UUID, str], contradicted: dict[UUID, str], source: File, now: datetime) -> None:
    move = partial(moves.move, actor=NUCLEA, now=now, note={"file": source.name})
    paid = [pk for pk, code in outcome.items() if code == PAID]
    move(paid, "pay", changes={"occurrence": PAID, "settled_at": now})
    failed = {pk: code for pk, code in outcome.items() if code != PAID}
    if not (failed or contradicted):
        return
    list(locked([*failed, *contradicted]).values_list("pk"))
    move(failed, "bounce", changes={"settled_at": now}, each=("occurrence", failed))
    # A return after a payment opens a case too, which the contradiction then freezes.
    late = [pk for pk, code in contradicted.items() if code != PAID]
    outcomes.report_unpaid([*failed, *late], reason=Reason.RETURNED, actor=NUCLEA, now=now)
    for pk, code in contradicted.items():
        moves.among([pk]).update(later_occurrence=code)
    outcomes.contradict(contradicted, source=source, now=now)


def _keep_early(results: list[Result], source: File) -> dict[str, str]:
    if not results:
        return {}
    source.early_results.all().delete()
    rows = ((result.nuliquid, list(result.occurrences), source.pk) for result in results)
    db.copy(EarlyResult, ("nuliquid", "occurrences", "file_id"), rows)
    # A replay must not pass for a success while its records still match nothing.
    replayed = DeadLetter.objects.filter(file=source).exists()
    return {result.nuliquid: UNKNOWN_NULIQUID for result in results} if replayed else {}
