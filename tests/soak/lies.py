"""Núclea says one thing of a file, and the truth only later.

A payment that leaves on a false word cannot be helped. One that leaves after the truth was read is a fault.
"""

from collections import defaultdict
from contextlib import contextmanager
from typing import NamedTuple
from unittest.mock import patch

from msgspec.structs import replace

from slc.kernel import db
from slc.nuclea import acquirer, aslc, names
from slc.nuclea.codes import PAID, SCHEDULED
from slc.nuclea.values import Result

KINDS = [
    *("false refusal of a file", "false refusal of a record", "false closed window"),
    *("false return", "false payment", "false word by phone"),
]
_PENDING = ("", SCHEDULED)
_MARKED = """
    SELECT amount FROM operations_operation o JOIN audit_entry e ON e.subject_id = o.id::text
    WHERE e.action = 'rail.contradicted'
"""


class Booked(NamedTuple):
    nuliquid: str
    amount: int
    occurrence: str
    batch: str


class Lies:
    def __init__(self, world):
        self.world, self.simulator, self.random = world, world.simulator, world.random
        self.planned = []
        # The files that Núclea will deny having, and the NUliquids whose first result was false.
        self.denied, self.false_results = set(), set()
        # By NUliquid: the files that had already left when the product read that it was under way.
        self.gone_before = {}

    @contextmanager
    def installed(self):
        orders = self.simulator._collection.orders

        def take(batch, product, institution, payments, now, take=orders.take):
            outcome = take(batch, product, institution, payments, now)
            if batch.silent and not batch.by_rest and self.planned and outcome.nuliquids:
                self._lie(self.planned.pop(0), names.parse(batch.name), institution, outcome)
            return outcome

        with (
            patch.object(orders, "take", take),
            patch.object(self.world, "after_step", self.note_what_is_read),
        ):
            yield self

    def plan(self):
        """The truth about the next file is held back, as in a silence, until it is told."""
        self.planned.append(self.random.choice(KINDS))
        self.simulator.add_scenario("silence")
        if self.planned[-1] == "false payment":
            self.simulator.add_scenario("return_payment")

    def tell_the_truth(self):
        self.world.tell("The truth is out.")
        with self.simulator._store.transaction():
            self.simulator._store.run("UPDATE batch SET silent = 0")
            self.simulator._outbox.release()

    def holds_back(self):
        return bool(self._rows("SELECT 1 FROM outbox UNION ALL SELECT 1 FROM batch WHERE silent"))

    def is_paid(self, amount):
        """Return what Núclea tells an approver of a debt, or None while it cannot say."""
        occurrences = [one.occurrence for one in self._booked() if one.amount == amount]
        if self.holds_back() or any(occurrence in _PENDING for occurrence in occurrences):
            return None
        return PAID in occurrences

    def note_what_is_read(self):
        unread = "SELECT FROM rail_file WHERE direction = 'inbound' AND due_at IS NOT NULL"
        if self.holds_back() or any(self.simulator.inbound.iterdir()) or db.query(unread):
            return
        gone = {name for (name,) in self._rows("SELECT name FROM batch")}
        gone |= {path.name for path in self.simulator.outbound.iterdir()}
        for one in self._booked():
            if one.nuliquid not in self.false_results or one.occurrence not in _PENDING:
                self.gone_before.setdefault(one.nuliquid, gone)

    def faults(self):
        paid = defaultdict(list)
        for one in self._booked():
            paid[one.amount] += [one] * (one.occurrence == PAID)
        marked = {amount for (amount,) in db.query(_MARKED)}
        for amount in sorted(self.world.tally.lied_about):
            debt, payments = self.world.tally.debts[amount], paid[amount]
            if any(
                other.batch not in self.gone_before.get(one.nuliquid, [other.batch])
                for one in payments
                for other in payments
            ):
                yield f"paid twice, the second time after the truth was read: {debt.reference}"
            overpaid = debt.dropped is not None and len(payments) > (not debt.dropped)
            self.world.fired["paid on a false word" if overpaid else "marked, and not overpaid"] += (
                amount in marked
            )
            if overpaid and amount not in marked:
                yield f"paid on a false word, and never marked: {debt.reference}"

    def _lie(self, kind, name, institution, outcome):
        outbox, now = self.simulator._outbox, self.world.now
        accepted = [one for one in outcome.payments if one.control_number in outcome.nuliquids]
        self.world.note(kind, name)
        self.world.tally.lied_about.update(one.amount for one in accepted)
        if kind == "false word by phone":
            self.denied.add(str(name))
            return
        if kind == "false refusal of a file":
            outbox.post_file(name.answer("ERR"), aslc.write_rejection(name, "ESLC0999"), now)
            return
        number = self.random.choice(accepted).control_number
        nuliquids, refusals = dict(outcome.nuliquids), dict(outcome.refusals)
        if code := {"false refusal of a record": "ESLC0132", "false closed window": "ESLC0029"}.get(kind):
            refusals[number] = code
            del nuliquids[number]
        header = replace(outbox.new_header(name.code, now), name=name.answer("RET"))
        verdict = acquirer.write_verdict(
            header, institution, outcome.payments, nuliquids=nuliquids, refusals=refusals
        )
        outbox.post_file(header.name, verdict, now)
        if not code:
            self.false_results.add(nuliquids[number])
            header = outbox.new_header(header.product.results_code, now)
            result = Result(nuliquids[number], (PAID if kind == "false payment" else "06",))
            outbox.post_file(header.name, acquirer.write_results(header, [result]), now)

    def _booked(self):
        sql = "SELECT nuliquid, amount, occurrence, name FROM payment JOIN batch ON batch.id = batch"
        return [Booked(*row) for row in self._rows(sql)]

    def _rows(self, sql):
        with self.simulator._store.transaction():
            return self.simulator._store.rows(sql)
