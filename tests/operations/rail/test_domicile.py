import pytest

from operations.models import Operation
from operations.rail import forwarding
from operations.rail.models import Answer, DeadLetter
from slc.kernel.alerts.services import open_alerts
from tests.fixtures.kernel import alerts
from tests.fixtures.rail import outbound, states


@pytest.fixture
def notice(rail):
    def arrive(fault=None, count=1, **options):
        if fault:
            rail.simulator.add_scenario(fault, count)
        rail.simulator.add_scenario("domicile_notice", 1, **options)
        rail.run()
        return Operation.objects.get()

    return arrive


def credits(rail):
    return len(rail.simulator.ledger()["credits"])


@pytest.mark.parametrize(
    ("product", "code"), [("CREDIT", "ASLC023"), ("DEBIT", "ASLC025"), ("ANTICIPATION", "ASLC033")]
)
def test_a_notice_is_credited_and_answered_in_its_own_window(rail, notice, product, code):
    operation = notice("duplicate_inbound", 3, product=product)
    assert (operation.category, operation.initiator, operation.reference) == (
        "DOMICILE",
        "NUCLEA",
        operation.transfer.nuliquid,
    )
    assert (states(operation), outbound()) == (("validee", "SETTLED"), [])
    rail.run("2027-03-01 14:10")
    [file] = outbound()
    assert (file.kind, bytes(file.content)[2], file.state) == (code, 3, "answered")
    assert (states(operation), credits(rail), DeadLetter.objects.count()) == (("close", "SETTLED"), 1, 0)


@pytest.mark.parametrize("fault", ["domicile_transient", "domicile_timeout"])
def test_a_transient_answer_is_retried_and_credits_once(rail, notice, act, fault):
    operation = notice(fault, 2)
    assert act(operation, "decline", failure_code="06").status_code == 409
    rail.run(minutes=5)
    assert (states(operation)[1], open_alerts().get().type) == ("SENDING", "domicile.unreachable")
    rail.run(minutes=5)
    assert (states(operation)[1], credits(rail), open_alerts().count()) == ("SETTLED", 1, 0)


def test_a_final_answer_parks_at_once(rail, notice, act):
    operation = notice("domicile_final")
    rail.run(minutes=30)
    assert (states(operation)[1], [alert["reason"] for alert in alerts("operation.parked")]) == (
        "PARKED",
        ["FINAL_ANSWER"],
    )
    act(operation, "unpark")
    rail.run()
    assert (states(operation)[1], credits(rail)) == ("SETTLED", 1)


@pytest.mark.parametrize("retried", [False, True])
def test_staff_are_warned_if_the_final_answer_was_to_a_retry(rail, notice, act, staff, retried):
    rail.simulator.add_scenario("domicile_final", 2)
    operation = notice("domicile_transient" if retried else None)
    rail.run(minutes=5)
    operator, page = staff("operator"), f"/admin/operations/operation/{operation.pk}/change/"
    for _refusal in range(2):
        assert states(operation)[1] == "PARKED"
        assert ("Ask the bank whether it credited" in operator.get(page).text) == retried
        act(operation, "unpark")
        rail.run()
    assert (states(operation)[1], "Ask the bank" in operator.get(page).text) == ("SETTLED", False)


def test_after_unparking_staff_may_answer_with_a_failure_code(rail, notice, act):
    operation = notice("domicile_final")
    assert act(operation, "unpark", failure_code="00").status_code == 400
    assert "`failure_code`" in act(operation, "unpark", occurrence="06").json()["detail"]
    assert act(operation, "unpark", failure_code="06").status_code == 200
    rail.run("2027-03-01 14:10")
    assert list(Answer.objects.values_list("occurrence", "state")) == [("06", "accepted")]
    assert (states(operation), credits(rail)) == (("close", "WITHDRAWN"), 0)


def test_a_notice_is_never_dropped_without_an_answer(notice, act):
    operation = notice("domicile_final")
    act(operation, "unpark")
    assert act(operation, "correct", nature="ANNULATION", reason="OTHER").status_code == 409


def test_a_refused_file_of_answers_is_built_again(rail, notice):
    operation = notice()
    rail.simulator.add_scenario("refuse_transmission", 1)
    rail.run("2027-03-01 14:10")
    assert open_alerts().get().type == "domicile.answers_refused"
    rail.run(minutes=5)
    assert ([file.state for file in outbound()], states(operation)[0], open_alerts().count()) == (
        ["refused", "answered"],
        "close",
        0,
    )


@pytest.mark.parametrize(
    ("statuses", "verdict"),
    [
        ((200, 201), "SUCCESS"),
        ((400, 422), "FINAL"),
        ((302, 401, 403, 404, 408, 409, 429, 500, 503), "TRANSIENT"),
    ],
)
def test_the_bank_s_answers_are_classed(statuses, verdict):
    assert {forwarding.classify(status).name for status in statuses} == {verdict}
