"""Background work. Each app declares its steps in a `steps` module, and beat's tick wakes them.

A step takes `now`, does a bounded share of what is due in the database, and returns how much it did.
It is run again at once until it returns 0, so work that failed and waits must not count.
"""

import logging
import time
from collections.abc import Callable, Collection
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial
from itertools import cycle, islice

from celery import shared_task
from django.conf import settings
from django.db import transaction
from django.utils import timezone
from kombu.exceptions import OperationalError

from slc.kernel import clock, db
from slc.kernel.models import Heartbeat, Trouble

logger = logging.getLogger(__name__)

TICK = "tick"
# A wake-up that waited this long is dropped, since later ticks have sent others.
WAKE_LIFETIME_SECONDS = 60
# After a failed wake-up a process tries none for this long, so that a silent Redis ties up few requests.
BROKER_PAUSE_SECONDS = 10
MAX_ROUNDS = 10_000
# A step this late has no worker on its queue, or is stuck.
STEP_PATIENCE = timedelta(minutes=15)
# A deadlock or a failover passes sooner. So does the lateness of every step when the product starts again.
GRACE = timedelta(minutes=3)

Work = Callable[[datetime], int]


@dataclass(frozen=True)
class Step:
    name: str
    work: Work
    every: timedelta
    queue: str
    parallel: bool


STEPS: dict[str, Step] = {}
_broker_left_until = 0.0


def step(
    name: str, *, every: timedelta = timedelta(0), queue: str = "default", parallel: bool = False
) -> Callable[[Work], Work]:
    """Declare a step. It runs at each tick, or `every` so long; on one worker at a time unless `parallel`."""

    def declare(work: Work) -> Work:
        STEPS[name] = Step(name, work, every, queue, parallel)
        return work

    return declare


def run(name: str) -> int:
    """Run a step once, here, and return how much it did."""
    with (
        db.session_lock("ticks", shared=True) as allowed,
        db.session_lock(f"step {name}", shared=STEPS[name].parallel) as free,
    ):
        if not (allowed and free):
            return 0
        done = _work(name)
        _beat(name)
        return done


def run_until_quiet(names: Collection[str] | None = None) -> int:
    """Run every step, or those named, here and alone until none has anything to do. Return what they did."""
    names, total = list(STEPS if names is None else names), 0
    with exclusive():
        # It is quiet once each step in turn has found nothing.
        idle = 0
        for name in islice(cycle(names), MAX_ROUNDS * len(names)):
            done = _work(name)
            total, idle = total + done, 0 if done else idle + 1
            if idle == len(names):
                _beat(TICK, *names)
                return total
    raise RuntimeError("A step keeps reporting work.")


def exclusive() -> AbstractContextManager[bool]:
    """Wait for the running steps, and let no other connection start one."""
    return db.session_lock("ticks", wait=True)


def wake(name: str) -> None:
    """Ask a worker to run the step once this transaction commits. If Redis is down, a later tick does."""
    transaction.on_commit(partial(_send, name))


def last_tick_age() -> timedelta | None:
    """Return how long ago beat last reached a worker, or None if it never has."""
    ran_at = Heartbeat.objects.filter(name=TICK).values_list("ran_at", flat=True).first()
    return None if ran_at is None else timezone.now() - ran_at


def is_late(beat: Heartbeat) -> bool:
    every = STEPS[beat.name].every if beat.name in STEPS else timedelta(0)
    return beat.ran_at + every + STEP_PATIENCE < timezone.now()


def troubled_steps() -> list[str]:
    """Return the steps whose last run failed, or that no worker has finished for too long."""
    beats = Heartbeat.objects.filter(name__in=STEPS)
    never_ran = long_troubled() - {beat.name for beat in beats}
    return [*(beat.name for beat in beats if beat.error or is_late(beat)), *sorted(never_ran)]


def long_troubled() -> set[str]:
    """Return the steps that the scheduler's watch has seen in trouble for `GRACE`."""
    lasting = Trouble.objects.filter(step__in=STEPS, since__lte=timezone.now() - GRACE)
    return set(lasting.values_list("step", flat=True))


@shared_task(name="slc.tick")
def tick() -> None:
    ran_at = dict(Heartbeat.objects.values_list("name", "ran_at"))
    for name, declared in STEPS.items():
        if name not in ran_at or ran_at[name] + declared.every <= timezone.now():
            wake(name)
    _beat(TICK)


@shared_task(name="slc.step")
def run_step(name: str) -> None:
    if run(name):
        wake(name)


def _send(name: str) -> None:
    global _broker_left_until
    if time.monotonic() < _broker_left_until:
        return
    queue = STEPS[name].queue
    # Only the rail's steps call what has no time-out, and each commits a little at a time.
    limit = settings.SLC_RAIL_STEP_SECONDS if queue == "rail" else None
    try:
        run_step.apply_async(
            [name], queue=queue, expires=WAKE_LIFETIME_SECONDS, time_limit=limit, retry=False
        )
    except OperationalError:
        _broker_left_until = time.monotonic() + BROKER_PAUSE_SECONDS
        logger.warning("The broker is unreachable; step %s waits for a tick.", name)


def _work(name: str) -> int:
    try:
        return STEPS[name].work(clock.now())
    except Exception as error:
        _beat(name, error=type(error).__name__)
        raise


def _beat(*names: str, error: str = "") -> None:
    db.execute(
        "INSERT INTO kernel_heartbeat (name, ran_at, error) SELECT unnest(%s::text[]), %s, %s "
        "ON CONFLICT (name) DO UPDATE SET ran_at = excluded.ran_at, error = excluded.error",
        [list(names), timezone.now(), error],
    )
