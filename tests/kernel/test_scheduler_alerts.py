"""A step that keeps failing, or a queue with no worker, stops payments. Someone must be told."""

from contextlib import suppress
from datetime import timedelta

import pytest
from django.utils import timezone, translation

from slc.kernel import ticks
from slc.kernel.alerts.services import open_alerts
from slc.kernel.models import Heartbeat
from tests.fixtures.kernel import alerts

WATCH = "alerts.scheduler"


class Scheduler:
    """Three steps, on a wall clock that only `minutes` moves."""

    def __init__(self):
        self.wall, self.broken, self.queues = timezone.now(), set(), {"default", "rail"}
        for name, queue in (("send", "rail"), ("read", "rail"), ("tally", "default")):
            ticks.step(name, queue=queue)(lambda now, name=name: 1 // (name not in self.broken) - 1)

    def minutes(self, count):
        """Tick once a minute, the watch first, and return what then stands."""
        for _minute in range(count):
            self.wall += timedelta(minutes=1)
            for name, step in ticks.STEPS.items():
                if step.queue in self.queues:
                    with suppress(ZeroDivisionError):
                        ticks.run(name)
        return sorted((alert.type, alert.cause) for alert in open_alerts())


@pytest.fixture
def scheduler(db, clock, monkeypatch):
    monkeypatch.setattr(ticks, "STEPS", {WATCH: ticks.STEPS[WATCH]})
    scheduler = Scheduler()
    monkeypatch.setattr(timezone, "now", lambda: scheduler.wall)
    return scheduler


def test_a_step_that_keeps_failing_alerts_once_until_it_works(scheduler):
    scheduler.broken = {"send"}
    assert scheduler.minutes(3) == []
    assert scheduler.minutes(30) == [("scheduler.step_failing", "send")]
    with translation.override("pt-br"):
        assert open_alerts().get().message == "A etapa send continua falhando (ZeroDivisionError)."
    scheduler.broken = set()
    assert scheduler.minutes(2) == []
    assert len(alerts("scheduler.step_failing")) == 1


def test_one_failing_step_hides_no_other(scheduler):
    scheduler.broken = {"send"}
    scheduler.minutes(10)
    scheduler.broken = {"send", "read"}
    assert [cause for _type, cause in scheduler.minutes(5)] == ["read", "send"]


def test_passing_failures_never_add_up(scheduler):
    for _turn in range(5):
        scheduler.broken = {"send"}
        scheduler.minutes(2)
        scheduler.broken = set()
        scheduler.minutes(1)
    assert alerts("scheduler.step_failing") == []


def test_a_queue_that_loses_its_worker_alerts_once(scheduler):
    scheduler.minutes(1)
    scheduler.queues = {"default"}
    assert scheduler.minutes(15) == []
    assert scheduler.minutes(5) == [("scheduler.queue_stalled", "rail")]
    assert open_alerts().get().data == {"queue": "rail", "steps": "read, send"}
    scheduler.queues = {"default", "rail"}
    assert scheduler.minutes(2) == []


def test_so_does_one_that_never_had_a_worker(scheduler):
    scheduler.queues = {"default"}
    assert scheduler.minutes(5) == [("scheduler.queue_stalled", "rail")]


def test_the_heartbeat_and_the_pages_know_of_a_step_that_never_ran(scheduler):
    scheduler.queues = {"default"}
    scheduler.minutes(3)
    assert ticks.troubled_steps() == []
    scheduler.minutes(1)
    assert ticks.troubled_steps() == ["read", "send"]
    ticks.run("read")
    assert ticks.troubled_steps() == ["send"]


def test_a_step_that_failed_before_its_worker_was_lost_is_told_as_stalled(scheduler):
    scheduler.broken = {"send", "read"}
    scheduler.minutes(1)
    scheduler.queues = {"default"}
    assert scheduler.minutes(20) == [("scheduler.queue_stalled", "rail")]


def test_starting_again_after_a_night_off_alerts_nobody(scheduler):
    scheduler.minutes(2)
    scheduler.wall += timedelta(hours=10)
    scheduler.minutes(5)
    assert alerts("scheduler.queue_stalled") == []


def test_a_step_that_a_release_dropped_alerts_nobody(scheduler):
    Heartbeat.objects.create(name="gone", ran_at=scheduler.wall, error="KeyError")
    assert scheduler.minutes(20) == []
