"""A seed in which Núclea, or a person on the phone, says something false, and staff act on it."""

from datetime import timedelta
from functools import partial

from django.conf import settings

from operations import corrections, holds, plans, preparation
from operations.choices import TO_NUCLEA, State
from operations.models import Case, Operation
from operations.rail import controls, parking
from operations.rail import selectors as rail
from operations.rail.models.transfers import IN_FLIGHT
from slc.kernel import clock
from slc.kernel.errors import Conflict
from slc.nuclea.calendar import add_business_days
from tests.soak import lies
from tests.soak.day import FAULTY_DAYS, HOURS, Days
from tests.soak.staff import APPROVER, OPERATOR, Staff

# What may befall the second attempt, which is where a late truth must find it.
SETBACKS = ["refuse_transmission", "out_of_window", "lose_file", "refuse_record", "return_payment"]


class MisledStaff(Staff):
    """They believe what they are told, and follow the runbook once an operation is marked."""

    def __init__(self, world, told):
        super().__init__(world)
        self.told = told

    def clear_lists(self):
        doubtful = {*rail.contradicted().values_list("amount", flat=True)}
        doubtful |= {*Case.objects.filter(frozen=True).values_list("operation__amount", flat=True)}
        for amount in sorted(doubtful):
            if (paid := self.told.is_paid(amount)) is not None:
                self._settle_doubt(amount, paid)
        super().clear_lists()

    def _settle_doubt(self, amount, paid):
        attempts = Operation.objects.filter(amount=amount, category__in=TO_NUCLEA).order_by("pk")
        if attempts.filter(transfer__state__in=IN_FLIGHT).exists():
            return
        self.world.note("first payment stands" if paid else "debt stands", amount)
        # A person whose page fails tries again, and leaves no debt half settled.
        with self.world.crashes.spared():
            if paid:
                self._drop_all(attempts)
            if marked := list(attempts.filter(transfer__contradicted=True)):
                self._clear(marked)
            for case in Case.objects.filter(operation__in=attempts, state=Case.State.OPEN).order_by("pk"):
                if case.frozen:
                    self._do("unfreeze", amount, plans.unfreeze, case.pk, evidence="Asked.", actor=APPROVER)
                if paid and not plans.effective().filter(case=case).exists():
                    self._do("waive", amount, plans.waive, case.pk, reason="OTHER", actor=APPROVER)

    def _drop_all(self, attempts):
        for one in attempts.filter(validated_at=None, ended_at=None):
            self._do("cancel", one, preparation.cancel, [one.pk], reason="OTHER")
        for one in attempts.filter(transfer__state__in=["QUEUED", "PARKED"]):
            if one.state != State.SUSPENDUE:
                self._do("suspend", one, holds.suspend, [one.pk], origin="OPERATIONNELLE", reason="OTHER")
            if one.transfer.state == "PARKED":
                self._do("unpark", one, parking.unpark, [one.pk], reason="To drop it.")
            if one.transfer.contradicted:
                self._clear([one])
            self._do("withdraw", one, corrections.correct, one.pk, nature="ANNULATION", reason="OTHER")

    def _clear(self, operations):
        ids = [one.pk for one in operations]
        self._do("clear mark", len(ids), parking.clear_contradiction, ids, evidence="Asked.", actor=APPROVER)

    def _carry(self, file):
        try:
            super()._carry(file)
        except Conflict as refusal:
            if "must not be handed over" not in str(refusal):
                raise
            self.world.tell("  refused:", refusal)

    def _numbers_at_nuclea(self):
        numbers = super()._numbers_at_nuclea()
        denied = self.told.denied if self.told.holds_back() else ()
        return {name: number for name, number in numbers.items() if name not in denied}

    def _take_back(self):
        """An offset would change the amount of a later reissue, by which the tally knows its debt."""


class LyingDays(Days):
    OPTION = " --lies"
    KINDS = {
        "lies": lies.KINDS,
        "staff": ["first payment stands", "debt stands", "clear mark", "unfreeze", "attest not_received"],
        "harm": ["paid on a false word", "marked, and not overpaid"],
    }

    def __init__(self, world, first_day):
        super().__init__(world, first_day)
        self.lies = lies.Lies(world)
        self.staff = MisledStaff(world, self.lies)

    def play(self, *, with_staff):
        with self.lies.installed():
            return [*super().play(with_staff=with_staff), *self.lies.faults()]

    def play_faulty(self):
        world, random = self.world, self.random
        world.crashes.rate = random.choice([0, 0.02, 0.06])
        for number in range(FAULTY_DAYS - 1):
            world.now = clock.at(add_business_days(self.first_day, number), random.choice(HOURS[:5]))
            if number == 0:
                self._send_and_be_lied_to()
            for _beat in range(random.randint(3, 8)):
                self._beat()

    def _send_and_be_lied_to(self):
        # A false word comes in a file. The second attempt may go by either transport.
        switch = partial(self.world.insist, controls.switch_transport, reason="An outage.", actor=OPERATOR)
        switch("directory")
        for bring in self.random.choices([self.traffic.order, self.traffic.batch], [5, 1], k=2):
            bring()
        self.lies.plan()
        self.world.work(reconciling=False)
        switch(settings.SLC_TRANSPORT)

    def _beat(self):
        """Move on by a little, so that the truth comes at any stage of the second attempt."""
        world, random = self.world, self.random
        world.now += timedelta(minutes=random.choice([0, 1, 6, 6, 35]))
        if random.random() < 0.3:
            self._plan(random.choice(SETBACKS))
        if random.random() < 0.3:
            self.staff.meddle()
        if random.random() < 0.6:
            self.staff.clear_lists()
        if random.random() < 0.5:
            self.staff.carry_files()
        world.work(rounds=random.choice([0, 1, 1, 2, 100]), reconciling=random.random() < 0.3)
        if random.random() < 0.2:
            self.lies.tell_the_truth()
            world.read_returns()
