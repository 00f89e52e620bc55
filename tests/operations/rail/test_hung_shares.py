"""A share's server is gone and, as on a hard NFS mount, no call to it returns or fails."""

import builtins
import io
import os
import threading
from contextlib import contextmanager

import pytest
from django.core.files.storage import InMemoryStorage

from operations.rail import manual
from operations.rail.archive import guard, journal, storage
from operations.rail.archive.checks import diagnose
from operations.rail.archive.errors import ArchiveFailed
from slc.kernel import db, mounts
from slc.kernel.access.actors import SYSTEM
from slc.kernel.alerts.services import open_alerts
from slc.kernel.errors import Conflict
from slc.site import doctor
from tests.concurrency import together
from tests.fixtures.rail import order, outbound, states

CALLS = [(os, name) for name in ("stat", "statvfs", "listdir", "scandir", "mkdir", "open")]
CALLS += [(io, "open"), (builtins, "open")]


@pytest.fixture
def hung(settings):
    """`with hung(folder) as waiting` gives the threads stuck there. One that does work fails the test."""
    settings.SLC_FOLDER_TIMEOUT_SECONDS = 0.8

    @contextmanager
    def hang(folder):
        back, waiting = threading.Event(), []

        def stuck(call):
            def wait_first(path, *arguments, **options):
                if str(path).startswith(str(folder)):
                    if threading.current_thread().name != mounts.PROBE:
                        pytest.fail(f"{call.__name__}({path}) would never return.")
                    waiting.append(threading.current_thread())
                    back.wait()
                return call(path, *arguments, **options)

            return wait_first

        try:
            with pytest.MonkeyPatch.context() as patch:
                for module, name in CALLS:
                    patch.setattr(module, name, stuck(getattr(module, name)))
                yield waiting
        finally:
            back.set()
            for thread in waiting:
                thread.join()
            settings.SLC_FOLDER_TIMEOUT_SECONDS = 60

    return hang


def raised():
    return {alert.type: alert.data.get("error") for alert in open_alerts()}


def test_it_alerts_and_what_waited_is_paid_once_when_it_is_back(rail, submit, hung, settings):
    operation = submit()
    with hung(settings.SLC_EXCHANGE_DIR):
        rail.wait()
        assert raised() == {
            "nuclea.unreachable": f"{rail.simulator.inbound} has not answered for 0.8 seconds."
        }
        assert [offer.outcome for offer in outbound()[0].offers.all()] == ["unsent"]
    rail.run(minutes=1)
    assert raised() == {}
    rail.run("2027-03-02 12:00")
    assert rail.times_paid(operation) == 1


def test_a_switch_to_rest_sends_what_waited(rail, submit, hung, settings):
    operation = submit()
    with hung(settings.SLC_EXCHANGE_DIR):
        rail.wait()
        rail.switch("rest")
        rail.wait(minutes=1)
        assert states(operation)[1] in ("SENT", "ACCEPTED")
    rail.run("2027-03-02 12:00")
    assert rail.times_paid(operation) == 1


@pytest.mark.parametrize("rail", ["manual"], indirect=True)
def test_a_file_can_be_carried_by_hand(rail, submit, hung, settings):
    submit()
    with hung(settings.SLC_EXCHANGE_DIR):
        rail.wait()
        assert manual.download(outbound()[0].pk, actor=SYSTEM, now=rail.clock.now)
    assert [offer.transport for offer in outbound()[0].offers.all()] == ["manual"]


@pytest.mark.parametrize("half", ["outbound", "inbound"])
def test_no_file_is_recorded_as_lost(rail, submit, hung, propose, approve, half):
    rail.simulator.add_scenario("lose_file", 1)
    submit()
    rail.run()
    attestation = propose("not_received")
    with hung(getattr(rail.simulator, half)), pytest.raises(Conflict, match="cannot read the exchange"):
        approve(attestation)


def test_a_long_outage_leaves_one_thread_waiting_for_each_folder(rail, submit, hung, settings):
    submit()
    with hung(settings.SLC_EXCHANGE_DIR) as waiting:
        for _turn in range(3):
            rail.wait(minutes=5)
        assert len(waiting) == 2


def test_intake_outlasts_the_archive_which_alerts(rail, submit, api, archive, hung, monkeypatch):
    monkeypatch.setattr(guard, "RECHECK_SECONDS", 0)
    operation = submit()
    with hung(archive):
        assert api.post("/api/v1/operations/", order()).status_code == 201
        rail.wait()
        assert raised() == {"archive.failed": f"TimeoutError: {archive} has not answered for 0.8 seconds."}
        assert not diagnose()[0]
    rail.run(minutes=1)
    assert (raised(), states(operation)[1]) == ({}, "ACCEPTED")


def test_nobody_queues_behind_a_write_to_the_archive(transactional_db, archive, hung, clock):
    journal.record(journal.Kind.MARK, now=clock.now)

    def flush():
        db.execute("SET lock_timeout = '5s'")
        with pytest.raises(ArchiveFailed):
            journal.flush(now=clock.now)

    with db.session_lock(journal.LOCK), hung(archive):
        assert together(flush) == [None]


def test_one_request_at_a_time_waits_for_any_other_storage(transactional_db, settings, monkeypatch):
    settings.SLC_ARCHIVE_STORAGE = "django.core.files.storage.InMemoryStorage"
    monkeypatch.setattr(guard, "RECHECK_SECONDS", 0)
    guard.require_level()
    asked = []

    def slowly(_storage, name):
        asked.append(name)
        if len(asked) == 1:
            assert together(guard.require_level) == [None]
        return False

    monkeypatch.setattr(InMemoryStorage, "exists", slowly)
    guard.require_level()
    assert asked == [storage.name_of(1)]


def test_the_doctor_names_it(rail, hung, settings):
    with hung(settings.SLC_EXCHANGE_DIR):
        findings = list(doctor._rail(rail.clock.now))
    late = f"SLC_EXCHANGE_DIR: {settings.SLC_EXCHANGE_DIR} has not answered for 0.8 seconds."
    assert doctor.Finding(False, late) in findings
