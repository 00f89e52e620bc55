"""Opening correction cases. After validation nothing is edited: it is withdrawn, reissued or offset."""

from collections.abc import Collection
from datetime import datetime
from uuid import UUID, uuid5

from django.db import transaction
from django.db.models import Q, Sum
from django.utils.translation import gettext as _

from operations import holds, plans, ports
from operations.choices import ON_THE_RAIL, Category, HoldOrigin, Nature, Reason, State
from operations.lifecycle import Operations, advance, among, close, eligible, locked
from operations.models import Case, Operation
from slc.kernel import db, money
from slc.kernel.access.actors import Actor
from slc.kernel.audit import trail
from slc.kernel.errors import Conflict, Invalid

_ELSEWHERE = Q(state=State.VALIDEE) & ~Q(category__in=ON_THE_RAIL)


@transaction.atomic
def correct(
    operation_id: UUID,
    *,
    nature: str,
    reason: str,
    actor: Actor,
    now: datetime,
    amount: int | None = None,
    reference: str | None = None,
) -> Case:
    """Open a case on a person's word. A `COMPENSATION` needs its amount; the others take what is left.

    The same correction of this operation under the same `reference` returns the first one's case.
    """
    operation = locked([operation_id]).get()
    if reference and (case := Case.objects.filter(pk=_case_id(operation_id, reference)).first()):
        whole = amount is None and nature != Nature.COMPENSATION
        if (nature, reason) != (case.nature, case.reason) or not (whole or amount == case.amount):
            raise Conflict(_("A different correction was already made by this request or form."))
        return case
    if nature == Nature.REGULARISATION:
        raise Conflict(_("This case opens by itself when a payment is refused or returned. Reissue from it."))
    if nature == Nature.ANNULATION:
        if amount not in (None, operation.amount):
            raise Conflict(_("A withdrawal takes the whole payment. Leave the amount out."))
        cases = withdraw([operation_id], reason=reason, actor=actor, now=now, reference=reference)
        if not cases:
            raise Conflict(_("Only a validated operation that waits in the queue can be withdrawn."))
        return Case.objects.get(pk=cases[0].pk)
    if not _was_paid(operation):
        raise Conflict(_("Only a paid operation can be offset or reversed."))
    left = _correctable([operation_id])[operation_id]
    if nature == Nature.COMPENSATION and amount is None:
        raise Invalid("amount", _("A partial offset needs its amount."))
    amount = left if amount is None else amount
    if not 0 < amount <= left or (nature == Nature.CONTREPASSATION and amount != left):
        message = _("Corrections never add up to more than the original: %(left)s is left to correct.")
        raise Conflict(message % {"left": money.display(left)})
    [case] = _open({operation_id: amount}, nature, reason, actor, now, reference)
    plans.link_adjustment(case, actor=actor, now=now)
    return case


@transaction.atomic(savepoint=False)
def withdraw(
    operations: Operations, *, reason: str, actor: Actor, now: datetime, reference: str | None = None
) -> list[Case]:
    """Open and end an `ANNULATION` for each validated operation that has not left. The others stay."""
    rows = list(locked(operations, eligible("correct")).values_list("pk", "category", "amount"))
    taken_out = ports.rail().withdraw([row[0] for row in rows], actor=actor, now=now)
    amounts = {pk: amount for pk, category, amount in rows if pk in taken_out or category not in ON_THE_RAIL}
    cases = _open(amounts, Nature.ANNULATION, reason, actor, now, reference)
    plans.conclude(cases, Case.State.DONE, actor=actor, now=now)
    return cases


@transaction.atomic
def withdraw_unsent(operations: Operations, *, reason: str, actor: Actor, now: datetime) -> int:
    """Cancel or withdraw every one of these that has not left, and return how many."""
    ours = among(operations).exclude(category=Category.DOMICILE)
    ids = list(locked(ours, eligible("cancel") | eligible("correct")).values_list("pk", flat=True))
    cancelled = advance(
        ids, "cancel", actor=actor, now=now, changes={"reason": reason}, details={"motif": reason}
    )
    return len(cancelled) + len(withdraw(ids, reason=reason, actor=actor, now=now))


@transaction.atomic
def settle(operations: Operations, *, actor: Actor, now: datetime, paid: bool = True) -> list[UUID]:
    """Report the outcome of operations that settle elsewhere. An unpaid one opens a case."""
    ids = list(locked(operations, _ELSEWHERE).values_list("pk", flat=True))
    if not ids:
        raise Conflict(_("Only a validated operation that settles outside Núclea is settled by hand."))
    if paid:
        close(ids, actor=actor, now=now)
        plans.conclude_fulfilled(now=now, linked=ids)
    else:
        report_unpaid(ids, reason=Reason.RETURNED, actor=actor, now=now)
    return ids


@transaction.atomic(savepoint=False)
def report_unpaid(ids: Collection[UUID], *, reason: str, actor: Actor, now: datetime) -> list[Case]:
    """Open a `REGULARISATION` for each payment that was refused or returned, even after it closed."""
    owed = _correctable(list(locked(ids).values_list("pk", flat=True)))
    return _open(owed, Nature.REGULARISATION, reason, actor, now)


@transaction.atomic(savepoint=False)
def freeze(ids: Collection[UUID], *, actor: Actor, now: datetime) -> list[UUID]:
    """Stop every reissue that descends from these operations, whose results contradict each other.

    Returns, locked, the reissues that had left the queue, which only the rail can still stop.
    """
    left: list[UUID] = []
    while ids:
        list(locked(ids).values_list("pk"))
        cases = Case.objects.filter(db.AnyOf("operation", ids), nature=Nature.REGULARISATION)
        waiting = list(cases.filter(state=Case.State.OPEN, frozen=False).values_list("pk", flat=True))
        Case.objects.filter(pk__in=waiting).update(frozen=True)
        trail.record_many("case.frozen", "case", waiting, actor=actor, now=now)
        ids = list(Operation.objects.filter(case__in=cases).values_list("pk", flat=True))
        suspend_reissues(ids, actor=actor, now=now)
        left += among(ids).filter(state=State.VALIDEE).values_list("pk", flat=True)
    return left


def suspend_reissues(ids: Collection[UUID], *, actor: Actor, now: datetime) -> None:
    """Suspend those of a frozen case's reissues that have not left."""
    holds.place(
        ids, origin=HoldOrigin.OPERATIONNELLE, reason=Reason.CONTRADICTORY_RESULT, actor=actor, now=now
    )


def _was_paid(operation: Operation) -> bool:
    if operation.category in ON_THE_RAIL:
        return ports.rail().paid(operation.pk)
    unpaid = operation.cases.filter(nature__in=[Nature.ANNULATION, Nature.REGULARISATION])
    return operation.state == State.CLOSE and not unpaid.exists()


def _correctable(ids: list[UUID]) -> dict[UUID, int]:
    """Return what no case has claimed yet of each locked operation's amount."""
    claimed = Sum("cases__amount", filter=~Q(cases__state=Case.State.WAIVED), default=0)
    rows = among(ids).annotate(claimed=claimed).values_list("pk", "amount", "claimed")
    return {pk: amount - int(taken) for pk, amount, taken in rows}


def _case_id(operation_id: UUID, reference: str) -> UUID:
    # The prefix keeps a reference from naming the operation's `REGULARISATION`.
    return uuid5(operation_id, f"reference {reference}")


def _open(
    amounts: dict[UUID, int],
    nature: str,
    reason: str,
    actor: Actor,
    now: datetime,
    reference: str | None = None,
) -> list[Case]:
    opened = {"nature": str(nature), "reason": str(reason), "opened_by": actor.name, "opened_at": now}
    cases = {pk: Case(operation_id=pk, amount=amount, **opened) for pk, amount in amounts.items()}
    if nature == Nature.REGULARISATION:
        # A payment fails once. Its case has the same id when a restored database hears of the failure again.
        for pk, case in cases.items():
            case.pk = uuid5(pk, Nature.REGULARISATION.value)
    elif reference:
        for pk, case in cases.items():
            case.pk = _case_id(pk, reference)
    Case.objects.bulk_create(cases.values(), batch_size=5000, ignore_conflicts=True)
    entries = (
        ("case.opened", case.pk, {"operation": pk, "nature": nature, "reason": reason})
        for pk, case in cases.items()
    )
    trail.record_each("case", entries, actor=actor, now=now)
    # An operation that is closed, or was corrected before, keeps its state; the case alone links them.
    advance(list(cases), "correct", actor=actor, now=now, details=lambda pk: plans.published(cases[pk]))
    return list(cases.values())
