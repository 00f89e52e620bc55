from unittest.mock import Mock

import pytest
from kombu.exceptions import OperationalError

from slc.kernel import ticks
from slc.kernel.models import Heartbeat
from tests.concurrency import together


@pytest.fixture
def steps(monkeypatch):
    monkeypatch.setattr(ticks, "STEPS", {})


def test_steps_run_until_nothing_is_due(db, clock, steps):
    backlog = [3, 2]
    ticks.step("drain")(lambda now: backlog.pop() if backlog and now == clock.now else 0)
    assert ticks.last_tick_age() is None
    assert ticks.run_until_quiet() == 5
    assert ticks.last_tick_age() is not None


def test_a_failing_step_leaves_its_error_on_the_heartbeat(db, steps):
    ticks.step("broken")(lambda now: 1 // 0)
    with pytest.raises(ZeroDivisionError):
        ticks.run("broken")
    assert Heartbeat.objects.get(name="broken").error == "ZeroDivisionError"


def test_no_other_connection_runs_a_step_during_exclusive(transactional_db, steps):
    ticks.step("one")(lambda now: 1)
    with ticks.exclusive():
        assert (together(lambda: ticks.run("one")), ticks.run("one")) == ([0], 1)
    assert together(lambda: ticks.run("one")) == [1]


def test_after_a_failed_wake_up_the_broker_is_left_alone_for_a_while(transactional_db, steps, monkeypatch):
    ticks.step("one")(lambda now: 0)
    publish, seconds = Mock(side_effect=OperationalError), [0.0]
    monkeypatch.setattr(ticks.run_step, "apply_async", publish)
    monkeypatch.setattr(ticks, "time", Mock(monotonic=lambda: seconds[0]))
    monkeypatch.setattr(ticks, "_broker_left_until", 0.0)
    tries = []
    for seconds[0] in (0, 9, 10):
        ticks.wake("one")
        tries.append(publish.call_count)
    assert tries == [1, 1, 2]
