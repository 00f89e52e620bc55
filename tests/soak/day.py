"""One seed: business days of mixed work under faults, then calm days, then the checks."""

import traceback
from collections import Counter
from dataclasses import dataclass
from datetime import date, time, timedelta
from random import Random

from slc.kernel import clock
from slc.nuclea.calendar import add_business_days, next_business_day
from slc.simulator.scenarios import Kind
from tests.soak import checks, crashes, staff, traffic
from tests.soak.world import World

SCENARIOS = [kind.value for kind in Kind if kind != Kind.DOMICILE_NOTICE]
# A Monday, a Thursday, the eve of Carnival and the eve of Corpus Christi.
FIRST_DAYS = [date(2027, 3, 1), date(2027, 3, 4), date(2027, 2, 5), date(2027, 5, 26)]
# Inside every window, between the domicile leg's two, just before the cutoff, and after it.
HOURS = [
    time(9, 5),
    time(9, 5),
    time(11),
    time(14, 30),
    time(14, 30),
    time(17, 20),
    time(17, 27),
    time(18, 5),
]
CALM_HOURS = [time(9, 5), time(9, 45), time(18, 5)]
FAULTY_DAYS, MOST_CALM_DAYS = 3, 10
# Faults that go badly together, besides those that chance brings together.
COMBINED = [
    ["silence", "refuse_transmission"],
    ["late_inbound", "late_inbound", "lose_acknowledgement"],
    ["refuse_transmission", "duplicate_inbound", "late_inbound"],
    ["refuse_transmission", "refuse_transmission"],
    ["refuse_record", "return_payment"],
    ["return_payment", "shuffle_inbound", "duplicate_inbound"],
]


@dataclass
class Played:
    seed: int
    faults: list[str]
    log: list[str]
    # How often each kind of fault, work and staff action took effect.
    fired: Counter
    # The (kind of crash, function) pairs that were passed, and those that were struck.
    passed: set
    struck: set
    operations: int
    # What `make soak` needs besides the seed to play it again.
    option: str

    def verdict(self):
        replay = f'Replay it with: make soak ARGS="--seed {self.seed}{self.option}"'
        return "\n".join([f"Seed {self.seed} fails:", *self.faults, replay])


def play(seed, custody, kind_of_days=None):
    """Play a seed on the current database, which it empties first."""
    choices = Random(seed)
    first_day = choices.choice(FIRST_DAYS)
    world = World(seed, custody, now=clock.at(first_day, time(8)))
    with world.installed(
        # The archive adds a third to a seed's cost.
        archived=choices.random() < 0.15,
        SLC_TRANSPORT=choices.choice(["directory", "directory", "rest"]),
        SLC_TRANSMISSION_BUDGET=choices.choice([1, 2, 20]),
        SLC_RECORDS_PER_FILE=choices.choice([2, 50_000, 50_000]),
    ):
        days = (kind_of_days or Days)(world, first_day)
        try:
            faults = days.play(with_staff=choices.random() < 0.75)
        except Exception:
            faults = [traceback.format_exc()]
        ledger = world.simulator.ledger()
    fired = world.fired + Counter(ledger["fired"])
    for (kind, _site), times in world.crashes.struck.items():
        fired[kind] += times
    passed, struck = set(world.crashes.passed), set(+world.crashes.struck)
    operations = len(world.tally.debts) + len(ledger["notices"])
    return Played(seed, faults, world.log, fired, passed, struck, operations, days.OPTION)


class Days:
    OPTION = ""
    # Each of these must take effect in a long run.
    KINDS = {
        "faults": [*crashes.KINDS, *SCENARIOS, "custody outage", "silent scheduler", "folder unmounted"],
        "work": traffic.KINDS,
        "staff": staff.KINDS,
    }

    def __init__(self, world, first_day):
        self.world, self.random, self.first_day = world, world.random, first_day
        # A seed keeps to some products and some faults, so that it meets each of them more than once.
        products = self.random.sample(["CREDIT", "DEBIT", "ANTICIPATION"], self.random.choice([1, 1, 2]))
        self.scenarios = [[kind] for kind in self.random.sample(SCENARIOS, 6)] + self.random.sample(
            COMBINED, 1
        )
        self.traffic, self.staff = traffic.Traffic(world, products), staff.Staff(world)

    def play(self, *, with_staff):
        self.play_faulty()
        return self.play_calm(with_staff=with_staff)

    def play_faulty(self):
        self.world.crashes.rate = self.random.choice([0.02, 0.06, 0.12])
        for number in range(FAULTY_DAYS):
            day = add_business_days(self.first_day, number)
            self.world.now = clock.at(day, self.random.choice(HOURS))
            if number == 0 or self.random.random() < 0.25:
                self._bring_work(1 if number else self.random.randint(1, 3))
                self._plan_faults()
            self._pass_a_moment()
            if number == 0 or self.random.random() < 0.3:
                self.world.now += timedelta(minutes=self.random.choice([1, 6, 35, 35, 125]))
                self._pass_a_moment()

    def play_calm(self, *, with_staff):
        """Lift the faults, let days pass until nothing is left to wait for, and return what is wrong."""
        world = self.world
        world.tell("The faults are lifted.", "" if with_staff else "Nobody works through the lists.")
        world.crashes.rate, world.is_faulty = 0, False
        world.simulator.clear_scenarios()
        world.restore_custody()
        for world.now in self._calm_moments():
            world.work(reconciling=False)
            self.staff.carry_files()
            world.work()
            if with_staff:
                self.staff.clear_lists()
                world.work()
            if self._is_over(with_staff):
                break
        return checks.faults(world.tally, world.simulator.ledger(), finished=with_staff, now=world.now)

    def _is_over(self, with_staff):
        if not with_staff:
            return not checks.unlisted(self.world.now)
        return not checks.unfinished() and not checks.answers_are_owed()

    def _calm_moments(self):
        day = self.world.now.date()
        for _day in range(MOST_CALM_DAYS):
            yield from (moment for hour in CALM_HOURS if (moment := clock.at(day, hour)) > self.world.now)
            day = next_business_day(day)

    def _bring_work(self, count):
        offer = self.traffic
        kinds = [offer.order, offer.batch, offer.spreadsheet, offer.instrument, offer.notices]
        for bring in self.random.choices(kinds, [16, 2, 1, 1, 4], k=count):
            bring()

    def _plan_faults(self):
        for kinds in self.random.sample(self.scenarios, 4):
            for kind in kinds:
                self._plan(kind)

    def _plan(self, kind):
        self.world.tell("planned:", kind)
        if kind == "unreachable":
            # It is never spent, so the simulator does not count it.
            self.world.fired[kind] += 1
        self.world.simulator.add_scenario(kind)

    def _pass_a_moment(self):
        world, random = self.world, self.random
        if random.random() < 0.5:
            self.staff.meddle()
        if random.random() < 0.07:
            world.note("silent scheduler")
            world.let_nuclea_work()
            return
        if random.random() < 0.05:
            with world.folder_unmounted():
                world.work(rounds=3, reconciling=False)
            return
        # Staff, and the next fault, find the work at any stage.
        world.work(rounds=random.randrange(5), reconciling=False)
        if random.random() < 0.1:
            world.note("custody outage")
            world.custody.stop()
        if random.random() < 0.5:
            self.staff.meddle()
        if random.random() < 0.2:
            self._plan(random.choice(["refuse_transmission", "out_of_window"]))
        self.staff.carry_files()
        world.work(rounds=random.choice([2, 100, 100]), reconciling=random.random() < 0.4)
        if random.random() < 0.4:
            self.staff.clear_lists()
        world.restore_custody()
        # This is what ends Núclea's outage, or its silence.
        if random.random() < 0.25:
            world.simulator.clear_scenarios()
