import hashlib
import threading
from contextlib import contextmanager
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.db import IntegrityError, connection, transaction

from slc.kernel import db as sql
from slc.kernel.access.actors import SYSTEM
from slc.kernel.audit import sealing, trail, verification
from slc.kernel.audit.models import DailySeal, Entry, Seal
from tests.concurrency import interleave
from tests.fixtures.kernel import published
from tests.kernel.test_exports import csv_rows


def write(clock, count=1):
    trail.record_many("thing.done", "thing", range(count), actor=SYSTEM, now=clock.now, data={"a": "é"})


def seal(clock):
    while sealing.seal_next(now=clock.now):
        pass


def tamper(statement, *params):
    """Do what only the database's owner can."""
    sql.execute("SET LOCAL session_replication_role = replica")
    sql.execute(statement, params)
    sql.execute("SET LOCAL session_replication_role = origin")


def faults(**options):
    return list(verification.faults_of_trail(**options))


@pytest.fixture
def ids(db, clock, monkeypatch):
    """Nine entries under three seals, and their day published."""
    monkeypatch.setattr(sealing, "BATCH_SIZE", 3)
    write(clock, 9)
    clock.advance(days=1)
    seal(clock)
    return list(Entry.objects.order_by("pk").values_list("pk", flat=True))


@contextmanager
def open_transaction(work):
    """Do the work on another connection, which commits when the block ends."""
    done, release = threading.Event(), threading.Event()

    def hold():
        with transaction.atomic():
            work()
            done.set()
            release.wait(30)
        connection.close()

    thread = threading.Thread(target=hold)
    thread.start()
    assert done.wait(30)
    try:
        yield
    finally:
        release.set()
        thread.join()


def test_an_untouched_trail_verifies(ids):
    assert list(Seal.objects.order_by("pk").values_list("entries", flat=True)) == [3, 3, 3]
    out = StringIO()
    call_command("verify_trail", stdout=out)
    assert f"intact up to entry {ids[-1]}. Not sealed yet: 0" in out.getvalue()


def test_a_link_is_the_hash_that_the_guide_describes(ids):
    first, second, _ = Seal.objects.order_by("pk")
    text = f"2 {ids[3]} {ids[5]} 3 {second.content} {first.digest}"
    assert second.digest == hashlib.sha256(text.encode()).hexdigest()


@pytest.mark.parametrize(
    "change",
    [
        "actor = 'user:other'",
        "action = 'thing.undone'",
        "subject_type = 'other'",
        "subject_id = '99'",
        "data = NULL",
        "occurred_at = occurred_at + interval '1 microsecond'",
        "actor = actor || 't', action = substr(action, 2)",
    ],
)
def test_a_changed_entry_is_named(ids, change):
    tamper(f"UPDATE audit_entry SET {change} WHERE id = %s", ids[4])
    assert faults() == [f"Entry {ids[4]} (seal 2) was changed."]


def test_a_removed_entry_fails_the_command_and_is_named(ids):
    tamper("DELETE FROM audit_entry WHERE id = %s", ids[8])
    out = StringIO()
    with pytest.raises(CommandError, match="Faults: 1"):
        call_command("verify_trail", stdout=out)
    assert out.getvalue() == f"Entry {ids[8]} (seal 3) was removed.\n"


def test_an_entry_slipped_into_a_gap_is_named(db, clock):
    write(clock)
    [(unused,)] = sql.query("SELECT nextval(pg_get_serial_sequence('audit_entry', 'id'))")
    write(clock)
    seal(clock)
    Entry.objects.bulk_create([Entry(pk=pk, occurred_at=clock.now) for pk in (unused, -1)])
    assert faults() == ["Entry -1 was added below the first seal.", f"Entry {unused} (seal 1) was added."]


@pytest.mark.parametrize(
    ("statement", "fault"),
    [
        ("DELETE FROM audit_seal WHERE number = 2", "Seal 2 is missing."),
        (
            "DELETE FROM audit_seal WHERE number = 3",
            "Seal 3 is not the one that was published for 2027-03-01.",
        ),
        ("UPDATE audit_seal SET entries = 2 WHERE number = 1", "Seal 1 was changed."),
        (
            "UPDATE audit_seal SET fingerprints = 'x' WHERE number = 1",
            "The fingerprints of seal 1 were changed.",
        ),
    ],
)
def test_a_changed_chain_is_named(ids, statement, fault):
    tamper(statement)
    assert faults() == [fault]


def test_a_rewritten_history_fails_against_the_published_seal(ids, clock):
    [event] = published("slc.audit")
    assert (event["type"], event["data"]["day"]) == ("audit.day_sealed", "2027-03-01")
    kept = [event["data"]["digest"]]
    assert faults(kept=kept) == []
    tamper("UPDATE audit_entry SET actor = 'user:other' WHERE id = %s", ids[0])
    tamper("DELETE FROM audit_seal; DELETE FROM audit_dailyseal")
    seal(clock)
    assert faults() == []
    assert faults(kept=kept) == [f"No seal has the hash {kept[0]}."]


def test_each_day_is_published_once_and_only_after_it_ends(ids, clock):
    seal(clock)
    assert DailySeal.objects.count() == 1
    clock.advance(days=2)
    seal(clock)
    days = [event["data"]["day"] for event in published("slc.audit")]
    assert days == ["2027-03-01", "2027-03-02", "2027-03-03"]


def test_a_backlog_that_runs_past_midnight_publishes_its_day_without_a_pause(db, clock, monkeypatch):
    monkeypatch.setattr(sealing, "BATCH_SIZE", 1)
    write(clock, 2)
    assert sealing.seal_next(now=clock.now)
    clock.advance(days=1)
    seal(clock)
    assert [event["data"]["day"] for event in published("slc.audit")] == ["2027-03-01"]


@pytest.mark.parametrize(("written_meanwhile", "left"), [(2, 2), (3, 0)])
def test_it_pauses_only_with_a_batch_or_less_left(db, clock, monkeypatch, written_meanwhile, left):
    monkeypatch.setattr(sealing, "BATCH_SIZE", 2)
    write(clock, 3)
    assert sealing.seal_next(now=clock.now)
    write(clock, written_meanwhile)
    seal(clock)
    assert Entry.objects.filter(pk__gt=sealing.head().last_id).count() == left
    assert not sealing.seal_next(now=clock.now)


@pytest.mark.parametrize("table", ["audit_seal", "audit_dailyseal"])
def test_raw_sql_cannot_remove_a_seal(ids, table):
    with pytest.raises(IntegrityError, match="never changed"):
        sql.execute(f"DELETE FROM {table}")


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("watching", [True, False], ids=["watched", "control"])
def test_a_transaction_that_commits_late_is_sealed_too(clock, monkeypatch, watching):
    if not watching:
        monkeypatch.setattr(sealing, "_writers", list)
    with open_transaction(lambda: write(clock)):
        write(clock)
        seal(clock)
    seal(clock)
    assert sum(Seal.objects.values_list("entries", flat=True)) == (2 if watching else 1)
    assert (faults() == []) is watching


@pytest.mark.django_db(transaction=True)
def test_sealing_goes_on_though_some_writer_is_always_at_work(clock):
    with open_transaction(lambda: write(clock)):
        seal(clock)
    with open_transaction(lambda: write(clock)):
        seal(clock)
        assert list(Seal.objects.values_list("entries", flat=True)) == [1]


@pytest.mark.django_db(transaction=True)
def test_writers_do_not_wait_for_a_seal(clock):
    write(clock)
    with open_transaction(lambda: seal(clock)), transaction.atomic():
        sql.execute("SET LOCAL lock_timeout = '1ms'")
        write(clock)
    assert Entry.objects.count() == 2


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("locking", [True, False], ids=["locked", "control"])
def test_two_sealers_make_one_chain(clock, monkeypatch, locking):
    if not locking:
        monkeypatch.setattr(sql, "lock", lambda name: None)
    write(clock)
    _, second = interleave(lambda: seal(clock), lambda: seal(clock))
    assert isinstance(second, IntegrityError) is not locking


def test_only_the_auditor_reads_the_trail_and_exports_what_is_filtered(ids, staff):
    assert staff("operator").get("/admin/audit/entry/").status_code == 403
    assert staff("operator").get("/admin/audit/entry/do/export_csv/").status_code == 403
    auditor = staff("auditor")
    query = "?occurred_at_from=2027-03-01&occurred_at_to=2027-03-01&q=4"
    assert "/do/export_csv/?occurred_at_from" in auditor.get(f"/admin/audit/entry/{query}").text
    _, row = csv_rows(auditor.get(f"/admin/audit/entry/do/export_csv/{query}").getvalue())
    assert row == [str(ids[4]), "01/03/2027 10:00:00", "system", "thing.done", "thing", "4\t", "a: é"]
    assert "/admin/audit/seal/2/" in auditor.get(f"/admin/audit/entry/{ids[4]}/change/").text


@pytest.mark.parametrize("query", ["occurred_at_from=soon", "nothing=1"])
def test_a_bad_filter_exports_nothing(staff, query):
    assert staff("auditor").get(f"/admin/audit/entry/do/export_csv/?{query}").status_code == 302


def test_the_auditor_verifies_a_day_from_its_page(ids, staff):
    url = "/admin/audit/dailyseal/2027-03-01/do/verify/"
    assert "is as it was sealed" in staff("auditor").get(url, follow=True).text
    tamper("DELETE FROM audit_entry WHERE id = %s", ids[0])
    assert f"Entry {ids[0]} (seal 1) was removed." in staff("auditor").get(url, follow=True).text


def test_a_brazilian_date_in_a_filter_is_read_day_first(ids, staff):
    url = "/admin/audit/entry/?occurred_at_from=01/03/2027&occurred_at_to=01/03/2027"
    assert staff("auditor").get(url, headers={"Accept-Language": "pt-BR"}).context["cl"].result_count == 9
