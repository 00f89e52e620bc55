import gzip
from unittest.mock import Mock

import pytest
from django.db import IntegrityError, InterfaceError, OperationalError

from custody import services as custody
from operations.models import Case, Operation
from operations.rail import arrivals, opening
from operations.rail.models import DeadLetter, EarlyResult, File
from slc.kernel import db as sql
from slc.kernel import ticks
from slc.kernel.access.actors import SYSTEM
from slc.kernel.alerts.services import open_alerts
from slc.nuclea import aslc, certificates, names
from slc.nuclea.content import Content
from tests.fixtures.custody import NUCLEA_CNPJ, authority, rsa_key
from tests.fixtures.kernel import alerts, kill
from tests.fixtures.rail import fresh, outbound, states
from tests.operations.rail.forging import drop, header, results, sealed

NOBODY = "2" * 21
LETTERS = "/api/v1/dead-letters/"


def stranger():
    return certificates.issue(authority(), cnpj=NUCLEA_CNPJ, name="Nuclea Renovada", key=rsa_key("stranger"))


def resigned(data):
    return data[:332] + bytes(256) + data[588:]


@pytest.fixture
def accepted(rail, submit):
    operation = submit()
    rail.run()
    return fresh(operation)


def test_each_bad_file_is_a_dead_letter_that_names_its_cause_and_its_neighbour_is_processed(
    rail, accepted, api
):
    good = results(rail, (accepted.transfer.nuliquid, "00"))
    unknown_name = names.FileName("ASLC027", "11222333", rail.clock.now.date(), 777, "PRO")
    bad = {
        "empty": b"",
        "truncated": sealed(good)[:-3],
        "bad_envelope": b"not an envelope" * 100,
        "bad_signature": resigned(sealed(good)),
        "unknown_sender": sealed(good, stranger()),
        "wrong_addressee": sealed(results(rail, (NOBODY, "00"), recipient="99999999")),
        "dtd": sealed('<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'.encode("utf-16-be")),
        "unknown_document": sealed("<Other/>".encode("utf-16-be")),
        "unmatched": sealed(aslc.write_receipt(header(rail, unknown_name))),
    }
    for cause, data in {**bad, "good": sealed(good)}.items():
        drop(rail, data, cause)
    rail.run()
    letters = api.get(LETTERS).json()["results"]
    assert {letter["name"]: letter["cause"] for letter in letters} == {cause: cause for cause in bad}
    assert {one["name"]: api.get(f"{LETTERS}{one['id']}/content/").content for one in letters} == bad
    assert (states(accepted)[1], len(alerts("inbound.dead_letter"))) == ("SETTLED", len(bad))
    assert list(rail.simulator.inbound.iterdir()) == []


def test_an_archive_that_expands_past_the_limit_is_a_dead_letter(rail):
    drop(rail, sealed(Content(gzip.compress(bytes(2**25), 1) * 33)))
    rail.run()
    assert DeadLetter.objects.get().cause == "too_large"


def test_a_file_past_the_size_limit_is_set_aside_whole(rail, monkeypatch):
    monkeypatch.setattr(arrivals, "MAX_MEGABYTES", 1)
    drop(rail, bytes(2**20 + 1))
    rail.run()
    [kept] = (rail.simulator.inbound.parent / "oversize").iterdir()
    assert (DeadLetter.objects.get().cause, kept.stat().st_size) == ("too_large", 2**20 + 1)


def test_half_a_file_is_never_read(rail):
    for name in ("ASLC028.part", ".ASLC028"):
        drop(rail, b"half", name)
    rail.run()
    assert (File.objects.count(), len(list(rail.simulator.inbound.iterdir()))) == (0, 2)


def test_bytes_are_stored_before_they_are_acknowledged_or_parsed(rail, monkeypatch):
    drop(rail, b"precious", "one")
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(File.objects, "get_or_create", lambda **fields: 1 // 0)
        ticks.run("rail.collect")
    assert (rail.simulator.inbound / "one").exists()
    monkeypatch.setattr(opening, "read", lambda file: 1 // 0)
    rail.run()
    letter = DeadLetter.objects.get()
    assert (letter.cause, bytes(letter.file.content)) == ("internal", b"precious")


def test_a_return_that_keeps_killing_its_worker_holds_up_no_other_and_can_be_replayed(rail, submit, api):
    operations = [submit(), submit(category="DEBIT", scheme="025")]
    rail.send()
    while rail.simulator.tick():
        pass
    ticks.run("rail.collect")
    first = File.objects.filter(direction="inbound").earliest("pk")
    kill("rail.inbound", opening, "read", times=5)
    rail.receive()

    letter = DeadLetter.objects.get()
    assert (letter.file, "memory" in letter.detail, len(alerts("inbound.dead_letter"))) == (first, True, 1)
    assert [states(operation)[1] for operation in operations] == ["ACCEPTED", "SETTLED"]
    api.post(f"{LETTERS}{letter.pk}/replay/")
    rail.receive()
    assert DeadLetter.objects.get().state == "replayed"


def test_errors_that_a_worker_survives_never_add_up_to_a_dead_letter(rail, submit, monkeypatch):
    operation = submit()
    rail.send()
    rail.simulator.tick()
    ticks.run("rail.collect")
    with monkeypatch.context() as patch:
        patch.setattr(opening, "read", Mock(side_effect=OperationalError("deadlock detected")))
        for _turn in range(6):
            with pytest.raises(OperationalError):
                ticks.run("rail.inbound")
    rail.run()
    assert (DeadLetter.objects.count(), states(operation)[1]) == (0, "ACCEPTED")


def test_a_return_that_the_database_keeps_refusing_holds_up_no_other(rail, submit, monkeypatch):
    first, second = submit(), submit(category="DEBIT")
    rail.send()
    rail.simulator.tick()
    ticks.run("rail.collect")
    stuck, read = File.objects.filter(direction="inbound", name__contains="_RET").earliest("pk"), opening.read

    def too_slowly(file):
        if file == stuck:
            sql.execute("SET LOCAL statement_timeout = 1")
            sql.execute("SELECT pg_sleep(1)")
        return read(file)

    with monkeypatch.context() as patch:
        patch.setattr(opening, "read", too_slowly)
        with pytest.raises(OperationalError, match="statement timeout"):
            ticks.run("rail.inbound")
    assert list(File.objects.filter(state="received")) == [stuck]
    assert ticks.troubled_steps() == ["rail.inbound"]
    rail.receive()
    assert [states(operation)[1] in ("ACCEPTED", "SETTLED") for operation in (first, second)] == [True, True]
    assert not DeadLetter.objects.exists()


def test_a_lost_connection_ends_the_step_since_its_lock_went_with_it(
    transactional_db, rail, submit, monkeypatch
):
    submit()
    rail.send()
    rail.simulator.tick()
    ticks.run("rail.collect")
    read = Mock(side_effect=lambda file: sql.execute("SELECT pg_terminate_backend(pg_backend_pid())"))
    monkeypatch.setattr(opening, "read", read)
    with pytest.raises((OperationalError, InterfaceError)):
        ticks.run("rail.inbound")
    assert (read.call_count, File.objects.filter(state="received").count() > 1) == (1, True)


def test_a_dead_letter_replayed_after_its_cause_is_mended_is_processed_once(rail, accepted, api, clock):
    keys = stranger()
    drop(rail, sealed(results(rail, (accepted.transfer.nuliquid, "06")), keys))
    rail.run()
    url = f"{LETTERS}{DeadLetter.objects.get().pk}/"
    assert api.post(f"{url}replay/").status_code == 202
    rail.run()
    assert (api.get(url).json()["state"], len(alerts("inbound.dead_letter"))) == ("open", 1)
    custody.register_nuclea(content=keys.certificate_pem, actor=SYSTEM, now=clock.now)
    api.post(f"{url}replay/"), api.post(f"{url}replay/")
    rail.run()
    assert (api.get(url).json()["state"], api.post(f"{url}replay/").status_code) == ("replayed", 409)
    assert (states(accepted), Case.objects.count(), open_alerts().count()) == (
        ("a_compenser", "RETURNED"),
        1,
        0,
    )


def test_a_resolved_dead_letter_is_kept_and_nothing_deletes_it(rail, api):
    drop(rail, b"junk")
    rail.run()
    url = f"{LETTERS}{DeadLetter.objects.get().pk}/"
    assert api.post(f"{url}resolve/", {"reason": "A test file"}).json()["state"] == "resolved"
    assert (api.delete(url).status_code, api.get(f"{url}content/").content, open_alerts().count()) == (
        405,
        b"junk",
        0,
    )
    with pytest.raises(IntegrityError, match="never deleted"):
        sql.execute("DELETE FROM rail_deadletter")


def test_a_record_that_matches_nothing_is_kept_and_holds_up_no_other(rail, accepted):
    drop(rail, sealed(results(rail, (NOBODY, "00"), (accepted.transfer.nuliquid, "00"))))
    rail.run()
    assert (states(accepted)[1], [one["key"] for one in DeadLetter.objects.get().records]) == (
        "SETTLED",
        [NOBODY],
    )


def test_an_unknown_occurrence_is_not_taken_for_a_failure(rail, accepted):
    drop(rail, sealed(results(rail, (accepted.transfer.nuliquid, "77"))))
    rail.run()
    assert (states(accepted), DeadLetter.objects.count()) == (("validee", "ACCEPTED"), 1)


def test_a_result_that_comes_before_its_ret_waits_for_it(rail, submit, tmp_path):
    operation = submit(category="DEBIT")
    rail.send()
    while rail.simulator.tick():
        pass
    [ret] = rail.simulator.inbound.glob("*_RET*")
    held = ret.rename(tmp_path / ret.name)
    rail.run(minutes=1)
    assert (states(operation)[1], EarlyResult.objects.count(), DeadLetter.objects.count()) == ("SENT", 1, 0)
    held.rename(ret)
    rail.run()
    assert (states(operation)[1], EarlyResult.objects.count(), DeadLetter.objects.count()) == (
        "SETTLED",
        0,
        0,
    )


def test_a_payment_after_a_return_freezes_the_reissue(rail, accepted, api, act):
    nuliquid = accepted.transfer.nuliquid
    drop(rail, sealed(results(rail, (nuliquid, "06"))))
    rail.run("2027-03-01 18:00")
    case = f"/api/v1/corrections/{Case.objects.get().pk}/"
    reissue = Operation.objects.get(pk=api.post(f"{case}reissue/").json()["id"])
    for _twice in range(2):
        drop(rail, sealed(results(rail, (nuliquid, "00"))))
    rail.run("2027-03-02 01:00")
    assert (states(reissue), len(alerts("operation.contradicted"))) == (("suspendue", "QUEUED"), 1)
    assert act(reissue, "resume", origin="OPERATIONNELLE").status_code == 409


def test_a_late_return_leaves_the_operation_closed_and_opens_a_frozen_case(rail, accepted, api):
    rail.run("2027-03-02 10:00")
    drop(rail, sealed(results(rail, (accepted.transfer.nuliquid, "06"))))
    rail.run()
    case = f"/api/v1/corrections/{Case.objects.get().pk}/"
    assert (states(accepted), api.post(f"{case}reissue/").status_code) == (("close", "SETTLED"), 409)
    api.post(f"{case}unfreeze/", {"evidence": "The bank confirms the return"})
    assert api.post(f"{case}reissue/").status_code == 201


def test_one_err_that_comes_twice_does_not_answer_two_offers(rail, submit, api):
    rail.simulator.add_scenario("silence", 1)
    operation = submit()
    rail.run()
    [file] = outbound()
    api.post(f"/api/v1/files/{file.pk}/retransmit/")
    rail.send()
    (rail.simulator.outbound / file.name).unlink()
    for _twice in range(2):
        drop(rail, sealed(aslc.write_rejection(names.parse(file.name), "ESLC0029")))
    rail.run(minutes=6)
    assert (states(operation)[1], len(outbound())) == ("SENDING", 1)


def test_a_receipt_for_a_file_that_was_refused_stops_its_operations(rail, submit):
    rail.simulator.add_scenario("refuse_transmission", 1)
    operation = submit()
    rail.run()
    drop(rail, sealed(aslc.write_receipt(header(rail, names.parse(outbound()[0].name).answer("PRO")))))
    rail.run(minutes=5)
    assert (states(operation)[1], len(outbound()), len(alerts("operation.contradicted"))) == ("QUEUED", 1, 1)
