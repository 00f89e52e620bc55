"""Workers that die, and people and workers that act at once."""

import io
import os
import signal
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from urllib.parse import urlsplit

import msgspec
import pytest
from django.db import IntegrityError, connection, transaction
from django.utils import timezone

from operations.collectives import anomalies, imports, launching, lots, sweeps
from operations.collectives.models import Anomaly, Collective
from operations.models import Operation
from operations.rail.models import Transfer
from slc.demo.embedded.processes import Process
from slc.kernel import db, deaths, ticks
from slc.kernel.access.actors import SYSTEM
from slc.kernel.alerts.services import open_alerts
from tests.concurrency import interleave, together, without_row_locks
from tests.fixtures.kernel import published
from tests.operations.collectives.calls import counts, payment, post_batch, work
from tests.operations.collectives.files import CLEAN

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("small_lots")]
with_and_without_locks = pytest.mark.parametrize("locking", [True, False], ids=["locked", "control"])

WORKER = "-m celery -A slc.site.celery worker -Q lots --pool solo --without-mingle --without-gossip"


@pytest.fixture(autouse=True)
def no_wake_ups(monkeypatch):
    """Only the test says when a step runs."""
    wake = ticks.wake
    monkeypatch.setattr(ticks, "wake", lambda name: None)
    return wake


def facts(name):
    return [fact for fact in published("operations.masse") if fact["typeEvenement"] == name]


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.25)
    return found


def test_a_worker_killed_in_the_middle_of_a_lot_leaves_the_same_counters_and_no_duplicate(
    api, clock, tmp_path, no_wake_ups
):
    clock.set(timezone.now())
    api.post("/api/v1/operations/", payment(4, amount="1.00"))
    address = f"/api/v1/collectives/{post_batch(api, [payment(n) for n in range(8)]).json()['id']}/"
    ticks.run(lots.STEP)
    database = urlsplit(os.environ["DATABASE_URL"])
    worker = Process(
        [sys.executable, *WORKER.split()],
        log=tmp_path / "worker.log",
        env={
            "DJANGO_SETTINGS_MODULE": "tests.settings",
            "DATABASE_URL": database._replace(path=f"/{connection.settings_dict['NAME']}").geturl(),
        },
        stop_signal=signal.SIGKILL,
    )
    # The second lot's operations, anomaly and events are written when it comes to wait for this row.
    stuck = """
        SELECT pid FROM pg_locks
        WHERE relation = 'operations_operation'::regclass AND mode = 'RowExclusiveLock'
          AND pg_backend_pid() = ANY(pg_blocking_pids(pid))
    """

    def worker_is_stuck():
        assert worker.is_running, worker.log.read_text()
        waker.submit(no_wake_ups, lots.STEP).result()
        return db.query(stuck)

    with ThreadPoolExecutor(1) as waker, transaction.atomic():
        Collective.objects.select_for_update(no_key=True).get()
        with worker:
            [(backend,)] = wait_for(worker_is_stuck)
    wait_for(lambda: not db.query("SELECT FROM pg_locks WHERE pid = %s", [backend]))
    assert (counts(api.get(address).json()), Operation.objects.count()) == (("running", 8, 3, 0), 4)

    work()

    assert counts(api.get(address).json()) == ("done", 8, 7, 1)
    assert (Operation.objects.count(), Transfer.objects.count(), Anomaly.objects.count()) == (8, 8, 1)
    assert [(lot["traite"], lot["enAnomalie"]) for lot in facts("lot-rapproche")] == [(3, 0), (2, 1), (2, 0)]
    events = Counter(
        (fact["operationRef"], fact["typeEvenement"]) for fact in published("operations.cycle-de-vie")
    )
    assert (len(events), set(events.values())) == (8 * 4, {1})


@with_and_without_locks
def test_two_workers_take_different_lots_and_both_are_counted(api, clock, monkeypatch, locking):
    post_batch(api, [payment(n) for n in range(6)])
    if not locking:
        without_row_locks(monkeypatch)
    interleave(*[lambda: lots.take_next(now=clock.now)] * 2)
    assert (Operation.objects.count() == 6 and Collective.objects.get().processed == 6) == locking


@with_and_without_locks
def test_a_lot_counts_on_top_of_one_that_has_not_committed(api, clock, monkeypatch, locking):
    other = {"document": "04000111000159", "name": "Outra Loja"}
    post_batch(api, [*(payment(n) for n in range(3)), payment(3, merchant=other)])
    if not locking:
        monkeypatch.setattr(Collective.objects, "select_for_update", lambda **options: Collective.objects)
    interleave(*[lambda: lots.take_next(now=clock.now)] * 2)
    assert (Operation.objects.count(), Collective.objects.get().state == "done") == (4, locking)


@with_and_without_locks
def test_two_confirmations_launch_once(actor, clock, monkeypatch, locking):
    call = {"actor": actor("operator"), "now": clock.now}
    collective, _ = imports.receive(io.BytesIO(CLEAN.encode()), name="a.csv", **call)
    if not locking:
        without_row_locks(monkeypatch)
    interleave(*[lambda: launching.confirm(collective.pk, **call)] * 2)
    assert len(facts("declinaison-lancee")) == (1 if locking else 2)


@with_and_without_locks
def test_two_workers_do_not_read_one_file(actor, clock, monkeypatch, locking):
    monkeypatch.setattr(imports, "READ_AT_ONCE_BYTES", 0)
    # A worker commits its count at once. Held open here, that row would serve as a lock.
    monkeypatch.setattr(deaths, "counted", lambda work: nullcontext(False))
    imports.receive(io.BytesIO(CLEAN.encode()), name="a.csv", actor=actor("operator"), now=clock.now)
    if not locking:
        without_row_locks(monkeypatch)
    assert (interleave(*[lambda: imports.read_next(now=clock.now)] * 2) == (1, 0)) == locking


@with_and_without_locks
def test_a_withdrawal_sees_the_lot_that_was_under_way(api, actor, clock, monkeypatch, locking):
    collective_id = post_batch(api, [payment(1)]).json()["id"]
    call = {"actor": actor("operator"), "now": clock.now}
    if not locking:
        monkeypatch.setattr(db, "lock", lambda name, **options: None)
    interleave(
        lambda: sweeps.withdraw(collective_id, reason="OTHER", **call), lambda: lots.take_next(now=clock.now)
    )
    assert Transfer.objects.filter(state="QUEUED").exists() != locking


@with_and_without_locks
def test_two_people_qualifying_the_last_two_anomalies_end_the_alert(api, actor, clock, monkeypatch, locking):
    post_batch(api, [{}, {}])
    call = {"reason": "OTHER", "actor": actor("operator"), "now": clock.now}
    if not locking:
        without_row_locks(monkeypatch)
    interleave(
        *(lambda row=row: anomalies.qualify(Anomaly.objects.filter(row=row), **call) for row in (1, 2))
    )
    assert open_alerts().exists() != locking


def test_the_same_collective_posted_four_times_at_once_is_one(api_as):
    clients = [api_as() for _ in range(4)]
    answers = together(*(lambda api=api: post_batch(api, [payment(1)]) for api in clients))
    assert sorted(answer.status_code for answer in answers) == [200, 200, 200, 202]


def test_a_collective_posted_again_before_the_first_commits_is_found(institution, clock, lock_of):
    locking = lock_of(launching.register)

    def post():
        return launching.submit_batch(
            "batch-1", [msgspec.json.encode(payment(1))], actor=SYSTEM, now=clock.now
        )

    (first, _created), second = interleave(post, post)

    assert second == (first, False) if locking else isinstance(second, IntegrityError)
