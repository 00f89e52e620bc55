"""The file-transfer agent is down, or its folder cannot be seen. Núclea truly has not taken the file yet."""

from contextlib import suppress

import pytest
from django.test import override_settings

from slc.kernel.errors import Conflict
from tests.fixtures.rail import outbound, states

# Any look at it raises, as on a share that has gone stale.
FAILING = "/" + "x" * 300


@pytest.fixture
def waiting(rail, submit):
    """Its file lies in the outbound folder."""
    operation = submit()
    rail.send()
    return operation


def payments(rail):
    rail.send()
    rail.run()
    rail.run("2027-03-02 12:00")
    return rail.paid().total()


def test_a_file_collected_after_nuclea_was_asked_is_not_recorded_as_lost(rail, waiting, propose, approve):
    attestation = propose("not_received")
    rail.simulator.add_scenario("silence", 1)
    rail.simulator.tick()
    with suppress(Conflict):
        approve(attestation)
    assert payments(rail) == 1
    with pytest.raises(Conflict, match="in the outbound folder when Núclea was asked"):
        approve(attestation)


@pytest.mark.parametrize("folder", ["", "missing", "empty", FAILING], ids=lambda name: name[:8])
def test_nor_is_one_by_a_process_that_cannot_see_the_folder(
    rail, waiting, propose, approve, tmp_path, folder
):
    (tmp_path / "empty").mkdir()
    blind = override_settings(SLC_EXCHANGE_DIR=folder and str(tmp_path / folder))
    with blind, suppress(Conflict):
        approve(propose("not_received"))
    assert payments(rail) == 1


def test_the_approver_is_told_that_the_folder_cannot_be_seen(waiting, propose, approve, settings):
    settings.SLC_EXCHANGE_DIR = ""
    with pytest.raises(Conflict, match="SLC_EXCHANGE_DIR"):
        approve(propose("not_received"))


def test_a_record_made_blind_does_not_pass_once_the_file_is_collected(rail, waiting, propose, approve):
    with override_settings(SLC_EXCHANGE_DIR=FAILING):
        attestation = propose("not_received")
    rail.simulator.add_scenario("silence", 1)
    rail.simulator.tick()
    with pytest.raises(Conflict, match="Ask again"):
        approve(attestation)


def test_returns_that_cannot_be_listed_stop_the_approval(rail, waiting, propose, approve):
    rail.simulator.tick()
    attestation, inbound = propose("not_received"), rail.simulator.inbound
    inbound.rename(inbound.with_name("elsewhere"))
    inbound.symlink_to(FAILING)
    with pytest.raises(Conflict, match="cannot read the exchange folder"):
        approve(attestation)


def test_removed_first_and_then_asked_about_it_goes_by_another_transport(rail, waiting, propose, approve):
    (rail.simulator.outbound / outbound()[0].name).unlink()
    rail.switch("rest")
    approve(propose("not_received"))
    assert (payments(rail), [file.state for file in outbound()]) == (1, ["void", "answered"])


@pytest.mark.parametrize("rail", ["rest", "manual"], indirect=True)
def test_a_file_that_never_went_by_the_folder_needs_none(rail, submit, propose, approve, settings):
    settings.SLC_EXCHANGE_DIR = FAILING
    rail.simulator.add_scenario("lose_file", 1)
    operation = submit()
    rail.send()
    approve(propose("not_received"))
    assert states(operation)[1] == "QUEUED"


def test_a_failing_folder_holds_up_no_request_behind_its_file(rail, waiting, submit, settings, clock):
    settings.SLC_EXCHANGE_DIR = FAILING
    rail.switch("rest")
    clock.advance(minutes=6)
    later = submit()
    rail.send()
    assert states(later)[1] == "SENT"
