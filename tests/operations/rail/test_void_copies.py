"""A file whose payments have moved on stays in the record, where anyone may download it."""

from email.message import Message

import pytest

from tests.fixtures.rail import outbound, states

PAGES = ["rail/file/{}/do/download", "reconciliation/sentfile/{}/do/original"]


def _saved_as(response):
    message = Message()
    message["Content-Disposition"] = response["Content-Disposition"]
    return message.get_filename()


@pytest.fixture
def sent_anew(rail, submit, propose, approve):
    """An operation whose first file was lost and made void, and whose second was accepted."""
    rail.simulator.add_scenario("lose_file", 1)
    operation = submit()
    rail.run()
    approve(propose("not_received"))
    rail.run(minutes=10)
    assert ([file.state for file in outbound()], states(operation)[1]) == (["void", "answered"], "ACCEPTED")
    return operation


@pytest.mark.parametrize("page", PAGES)
def test_an_operator_who_carries_a_void_file_pays_nobody_twice(rail, sent_anew, staff, page):
    void = outbound()[0]
    copy = staff("operator").get(f"/admin/{page.format(void.pk)}/")
    (rail.simulator.outbound / _saved_as(copy)).write_bytes(copy.content)
    rail.run()
    rail.run("2027-03-03 10:00")
    assert rail.times_paid(sent_anew) == 1
    assert (_saved_as(copy), copy.content) == (f"DO-NOT-SEND_{void.name}", bytes(void.content))


def test_other_files_keep_their_names_and_the_api_keeps_them_all(sent_anew, staff, api):
    void, answered = outbound()
    assert _saved_as(staff("operator").get(f"/admin/{PAGES[0].format(answered.pk)}/")) == answered.name
    assert _saved_as(api.get(f"/api/v1/files/{void.pk}/content/")) == void.name


@pytest.mark.parametrize(("language", "mark"), [("en", "DO-NOT-SEND"), ("pt-br", "NAO-ENVIAR")])
def test_a_refused_file_is_marked_too(rail, submit, staff, settings, language, mark):
    rail.simulator.add_scenario("out_of_window", 1)
    submit()
    rail.run()
    refused, operator = outbound()[0], staff("operator")
    operator.cookies[settings.LANGUAGE_COOKIE_NAME] = language
    copy = operator.get(f"/admin/{PAGES[0].format(refused.pk)}/")
    assert (refused.state, _saved_as(copy)) == ("refused", f"{mark}_{refused.name}")
