"""What must hold once the faults are lifted. Each check yields a line for each fault that it finds."""

from collections import Counter, defaultdict

from django.db.models import Count, Q, Sum

from operations import plans, selectors
from operations.choices import ON_THE_RAIL, TERMINAL, TO_NUCLEA, Nature, State
from operations.collectives.models import Collective
from operations.models import Operation
from operations.rail import alerts
from operations.rail import selectors as rail
from operations.rail.models import Answer, DeadLetter, File, Transfer
from reconciliation import selectors as cycles
from reconciliation.alerts import MISSING_RETURN
from reconciliation.models import Cycle, Share
from slc.kernel.alerts.services import open_alerts
from slc.kernel.outbox import feed
from slc.kernel.outbox.models import Event
from tests.soak.tally import centavos


def faults(tally, ledger, *, finished, now):
    """Return every fault. With `finished`, staff have worked through their lists, and nothing may be open."""
    operations = list(Operation.objects.select_related("transfer").order_by("pk"))
    left = unfinished() if finished else unlisted(now)
    return [
        *tally.faults(ledger, finished=finished),
        *_faults_of_arrivals(tally),
        *(f"stuck unseen: {_describe(operation)}" for operation in left),
        *_faults_of_intake(tally, ledger, operations),
        *_faults_of_events(operations),
        *_faults_of_money(tally, ledger, operations),
    ]


def unfinished():
    return list(Operation.objects.exclude(state__in=TERMINAL).select_related("transfer").order_by("pk"))


def answers_are_owed():
    """A declined notice closes at once, before Núclea has taken its answer."""
    return Answer.objects.exclude(state__in=[Answer.State.ACCEPTED, Answer.State.SUPERSEDED]).exists()


def alerted(kind):
    return set(open_alerts().filter(type=kind.code).values_list("cause", flat=True))


def silent_files(now):
    """Return the files that staff are told, by an alert, that Núclea has not answered."""
    return rail.unanswered_files(now=now).filter(name__in=alerted(alerts.UNANSWERED))


def unlisted(now):
    """Return the operations that have not ended, and that no list puts before a person."""
    if not (waiting := unfinished()):
        return []
    silent, operations = silent_files(now), Operation.objects
    # One unanswered file holds up its whole cycle, which then has an alert of its own.
    flagged = Cycle.objects.filter(pk__in=alerted(MISSING_RETURN), shares__file__in=silent)
    held_up = Share.objects.filter(Q(cycle__in=flagged) | Q(cycle__divergences__in=cycles.open_divergences()))
    lists = [
        selectors.awaiting_approval(),
        selectors.awaiting_account(),
        operations.filter(state=State.GARNIE, hold=True),
        operations.filter(state=State.SUSPENDUE, holds__lifted_at=None, holds__isnull=False),
        operations.filter(state=State.VALIDEE).exclude(category__in=ON_THE_RAIL),
        operations.filter(cases__in=selectors.open_cases()),
        rail.parked() if alerted(alerts.PARKED) else operations.none(),
        rail.contradicted(),
        Transfer.objects.filter(file__in=silent),
        Transfer.objects.filter(file__in=held_up.values("file")),
        operations.filter(notice__answers__file__in=silent),
        operations.filter(notice__answers__state=Answer.State.REFUSED),
    ]
    listed = {pk for rows in lists for pk in rows.values_list("pk", flat=True)}
    return [operation for operation in waiting if operation.pk not in listed]


def _rail_state(operation):
    return operation.transfer.state if hasattr(operation, "transfer") else None


def _describe(operation):
    return f"{operation.reference} ({operation.category}, {operation.state}, {_rail_state(operation)})"


def _faults_of_arrivals(tally):
    arrivals = File.objects.filter(direction="inbound").values_list("name", "sha256", "state", "dead_letter")
    for name, _digest in tally.delivered - {row[:2] for row in arrivals}:
        yield f"lost: {name}"
    for name, _digest, state, letter in arrivals:
        if state != File.State.PROCESSED and not (state == File.State.DEAD and letter):
            yield f"neither processed nor a dead letter: {name}"
    for letter in DeadLetter.objects.filter(cause="internal"):
        yield f"an internal error: {letter}"


def _faults_of_intake(tally, ledger, operations):
    asked = {debt.reference: amount for amount, debt in tally.debts.items()}
    asked |= {notice["nuliquid"]: centavos(notice["amount"]) for notice in ledger["notices"]}
    optional = {debt.reference for debt in tally.debts.values() if debt.dropped is None}
    taken = {
        one.reference: one.amount for one in operations if one.category != "ADJUSTMENT" and not one.case_id
    }
    for reference, amount in asked.items() ^ taken.items():
        if reference in taken or reference not in optional:
            yield f"asked for and taken differ: {reference} {amount}"
    for collective in Collective.objects.all():
        rows, unsound = tally.collectives[collective.reference]
        counted = (collective.state, collective.expected, collective.processed + collective.anomalies)
        if counted != ("done", rows, rows) or collective.anomalies < unsound:
            yield f"collective {collective.reference} of {rows} rows ends as {counted}"


def _faults_of_events(operations):
    rows = feed.read(after=0, limit=10**7)
    if [row.cursor for row in rows] != list(range(1, Event.objects.count() + 1)):
        yield "the feed's cursors have a gap"
    sequences, last_state = defaultdict(list), {}
    for fact in (row.event.payload for row in rows):
        if "sequenceEntite" in fact:
            entity = fact.get("operationRef") or fact.get("lotRef") or fact["operationCollectiveRef"]
            sequences[entity].append(fact["sequenceEntite"])
            last_state[entity] = fact.get("etat")
    for entity, numbers in sequences.items():
        if numbers != list(range(1, len(numbers) + 1)):
            yield f"events with a gap: {entity} has {numbers}"
    for operation in operations:
        told = (len(sequences[str(operation.pk)]), last_state.get(str(operation.pk)))
        if told != (operation.sequence, operation.state):
            yield f"events stop at {told}: {_describe(operation)}"


def _faults_of_money(tally, ledger, operations):
    sent = [one.transfer for one in operations if one.category in TO_NUCLEA and _rail_state(one)]
    unknown = {one.control_number for one in sent if one.state in ("SENDING", "SENT", "ACCEPTED")}
    for name, state in (("payments", "SETTLED"), ("returned", "RETURNED")):
        theirs = Counter((row["control_number"], centavos(row["amount"])) for row in ledger[name])
        ours = Counter((one.control_number, one.amount) for one in sent if one.state == state)
        for number, amount in (ours - theirs) + (theirs - ours):
            if number not in unknown and amount not in tally.lied_about:
                yield f"{state} differs from the ledger's {name}: {number} {amount}"
    for transfer in sent:
        if transfer.contradicted and transfer.amount not in tally.lied_about:
            yield f"contradicted, though Núclea told no lie: {transfer}"

    keys = ("category", "settlement_date", "state")
    counted = Transfer.objects.values_list(*keys).annotate(Count("pk"), Sum("amount")).order_by(*keys)
    if list(counted) != rail.totals():
        yield "the rail's totals are not the sum of its transfers"

    cleared = -sum(Cycle.objects.values_list("ours", flat=True))
    if cleared != (accepted := sum(one.amount for one in sent if one.nuliquid)):
        yield f"the cycles hold {cleared} centavos, and Núclea accepted {accepted}"
    for cycle in Cycle.objects.filter(state__in=["reconciled", "qualified"]):
        carried = sum(cycle.divergences.values_list("carried", flat=True))
        if cycle.ours - (cycle.definitive or 0) != carried:
            yield f"cycle {cycle.pk}: ours {cycle.ours}, theirs {cycle.definitive}, carried {carried}"

    adjustments = [one for one in operations if one.category == "ADJUSTMENT" and one.case_id]
    taken_back = sum(one.amount for one in adjustments if one.state != State.REJETEE)
    idle = selectors.open_cases().exclude(nature=Nature.REGULARISATION).exclude(linked__in=plans.effective())
    if taken_back + sum(case.amount for case in idle) != tally.taken_back:
        yield f"adjustments take back {taken_back} centavos, not {tally.taken_back}"
