"""Núclea's word on each record of a file: a RET, or REST's processing answer."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from operations.choices import Category, Reason
from operations.lifecycle import locked
from operations.rail import answers, moves, outcomes, receipts, results
from operations.rail.inbound import handles
from operations.rail.models import File, RailState, TransportName
from operations.rail.transmission import silence
from slc.kernel import clock, db
from slc.kernel.access.actors import NUCLEA, Actor
from slc.nuclea import aslc, rest
from slc.nuclea.codes import OUT_OF_WINDOW, REPEAT
from slc.nuclea.values import Accepted, Refused, control_numbers

# These depend on when an offer came, so one offer's refusal says nothing of another's.
_TIMELY = OUT_OF_WINDOW | {"ESLC0112", "ESLC0113", "ESLC0114", "ESLC0128", "ESLC0144", "ESLC0999"}
_IN_FLIGHT = (RailState.SENDING.value, RailState.SENT.value)
NEVER_SENT = "We never sent this control number in that file."


class _Known(NamedTuple):
    id: UUID
    state: str
    file_id: int | None
    nuliquid: str


@handles(aslc.Verdict)
def take_verdict(verdict: aslc.Verdict, arrival: File, now: datetime) -> dict[str, str]:
    original = receipts.original_of(arrival, verdict.header.name)
    if verdict.codes and not verdict.accepted:
        receipts.refused(original, verdict.codes, arrival, now)
        return {}
    return apply(original, verdict.accepted, verdict.refused, source=arrival, actor=NUCLEA, now=now)


@handles(rest.Processing)
def take_processing(processing: rest.Processing, arrival: File, now: datetime) -> dict[str, str]:
    original = receipts.original_of(arrival)
    if not processing.finished:
        return {}
    return apply(original, processing.accepted, processing.refused, source=arrival, actor=NUCLEA, now=now)


def apply(
    original: File,
    accepted: Sequence[Accepted],
    refused: Sequence[Refused],
    *,
    source: File,
    actor: Actor,
    now: datetime,
) -> dict[str, str]:
    """Apply verdicts to a locked file's records, and return the cause of each that fits nothing."""
    if source is not original:
        source.update(records=len(accepted) + len(refused))
    if original.category == Category.DOMICILE:
        leftovers = answers.apply_verdicts(original, accepted, refused, now=now)
    else:
        verdicts = _Verdicts(original, control_numbers(accepted, refused), source, actor, now)
        verdicts.accept(accepted)
        verdicts.refuse(refused, conclusive=bool(accepted) or len(outcomes.real_offers(original)) <= 1)
        leftovers = verdicts.leftovers
    if original.state in (*outcomes.GIVEN_UP, File.State.ANSWERED):
        return leftovers
    if outcomes.unanswered(original) or answers.unanswered(original):
        if accepted:
            outcomes.acknowledge(original, actor=actor, now=now, expected_at=now + silence())
        return leftovers
    outcomes.finish(
        original, File.State.ANSWERED, actor=actor, now=now, accepted=len(accepted), refused=len(refused)
    )
    if original.transport == TransportName.REST and original.settlement_date:
        original.update(poll_at=max(now, clock.at(original.settlement_date)))
    return leftovers


class _Verdicts:
    def __init__(self, original: File, numbers: list[str], source: File, actor: Actor, now: datetime) -> None:
        self.original, self.source, self.actor, self.now = original, source, actor, now
        self.leftovers: dict[str, str] = {}
        self.note = {"file": source.name}
        rows = db.query(
            "SELECT control_number, operation_id, state, file_id, nuliquid FROM rail_transfer "
            "WHERE control_number = ANY(%s)",
            [db.array(numbers)],
        )
        self.known = {number: _Known(*row) for number, *row in rows}
        if any(known.file_id != original.pk for known in self.known.values()):
            members = set(original.members)
            self.known = {number: known for number, known in self.known.items() if known.id in members}

    def accept(self, records: Sequence[Accepted]) -> None:
        in_use = results.owners([record.nuliquid for record in records]).keys() | set()
        given: dict[UUID, str] = {}
        surprising = []
        for record in records:
            known = self.known.get(record.control_number)
            if known is None:
                self.leftovers[record.control_number] = NEVER_SENT
            elif given.get(known.id, known.nuliquid) == record.nuliquid:
                continue
            elif (
                known.id in given
                or record.nuliquid in in_use
                or known.state not in (*_IN_FLIGHT, RailState.QUEUED)
            ):
                surprising.append(known.id)
                self.leftovers[record.control_number] = (
                    f"Accepted as {record.nuliquid}, but it is {known.state}."
                )
            else:
                given[known.id] = record.nuliquid
                in_use.add(record.nuliquid)
                self.known[record.control_number] = known._replace(state=RailState.ACCEPTED)
                if known.file_id != self.original.pk:
                    surprising.append(known.id)
        # It takes these operations' locks, so that none is sealed into a second file meanwhile.
        outcomes.contradict(surprising, source=self.source, now=self.now)
        changes = {
            "accepted_at": self.now,
            "attempts": 0,
            "codes": "",
            "file_id": self.original.pk,
            "settlement_date": self.original.settlement_date,
        }
        moves.move(
            given,
            "accept",
            actor=self.actor,
            now=self.now,
            changes=changes,
            each=("nuliquid", given),
            note=self.note,
        )
        results.apply_early(list(given.values()), now=self.now)

    def refuse(self, records: Sequence[Refused], *, conclusive: bool) -> None:
        final: dict[UUID, str] = {}
        untimely: dict[tuple[str, ...], list[UUID]] = defaultdict(list)
        contradicted = []
        for record in records:
            known, codes = self.known.get(record.control_number), set(record.codes)
            if known is None:
                self.leftovers[record.control_number] = NEVER_SENT
            elif codes & REPEAT or (codes & _TIMELY and not conclusive) or known.file_id != self.original.pk:
                # Núclea has seen it before, or may have. It waits for the return that says more.
                continue
            elif known.state not in (*_IN_FLIGHT, RailState.REFUSED):
                contradicted.append(known.id)
                self.leftovers[record.control_number] = (
                    f"Refused ({' '.join(record.codes)}), but it is {known.state}."
                )
            elif codes & OUT_OF_WINDOW:
                untimely[record.codes].append(known.id)
            else:
                final[known.id] = " ".join(record.codes)
        outcomes.contradict(contradicted, source=self.source, now=self.now)
        for window_codes, ids in untimely.items():
            due_at = self.now + moves.LONGEST_RETRY
            outcomes.release(
                self.original, ids, actor=self.actor, now=self.now, due_at=due_at, codes=window_codes
            )
        if final:
            list(locked(final).values_list("pk"))
            ids = moves.move(
                final,
                "refuse",
                actor=self.actor,
                now=self.now,
                changes={"attempts": 0},
                each=("codes", final),
                note=self.note,
            )
            outcomes.report_unpaid(ids, reason=Reason.REFUSED, actor=self.actor, now=self.now)
