import pytest

from operations import corrections
from operations.models import Case, Operation
from slc.kernel.access.actors import SYSTEM
from tests.fixtures.kernel import published
from tests.fixtures.rail import OTHER_ACCOUNT, fresh, states


@pytest.fixture
def on_case(api):
    def post(operation, action, by=api, **body):
        case = Case.objects.filter(operation=operation).latest("opened_at")
        return by.post(f"/api/v1/corrections/{case.pk}/{action}/", body)

    return post


@pytest.fixture
def refused(rail, submit):
    rail.simulator.add_scenario("refuse_record", 1)
    operation = submit(category="ANTICIPATION")
    rail.run()
    return operation


@pytest.fixture
def closed(rail, submit):
    operation = submit(category="ANTICIPATION", amount="100.00")
    rail.run()
    assert states(operation) == ("close", "SETTLED")
    return operation


def linked(operation):
    return Operation.objects.filter(case__operation=operation).latest("pk")


def test_a_queued_operation_is_withdrawn_and_closes_with_its_case(submit, act):
    operation = submit()
    act(operation, "correct", nature="ANNULATION", reason="DUPLICATE")
    assert states(operation) == ("close", "WITHDRAWN")
    opened, ended, _closed = published()[-3:]
    for fact in (opened, ended):
        assert (fact["nature"], fact["dossierRef"]) == ("ANNULATION", str(Case.objects.get().pk))
        assert [fact["causaliteReference"]] == fact["operationsNeutralisees"] == [str(operation.pk)]


@pytest.mark.parametrize("nature", ["ANNULATION", "REGULARISATION", "COMPENSATION", "CONTREPASSATION"])
def test_nothing_corrects_a_payment_whose_outcome_is_unknown(rail, submit, act, nature):
    operation = submit()
    rail.send()
    assert act(operation, "correct", nature=nature, reason="OTHER", amount="150.25").status_code == 409


def test_a_refused_payment_is_reissued_once_and_the_chain_closes(rail, refused, on_case, api):
    assert on_case(refused, "reissue").status_code == 201
    assert on_case(refused, "reissue").status_code == 409
    rail.run()
    reissue = linked(refused)
    assert (states(refused), states(reissue)) == (("close", "REFUSED"), ("close", "SETTLED"))
    assert (rail.times_paid(refused), rail.times_paid(reissue)) == (0, 1)
    for end in (refused, reissue):
        chain = api.get(f"/api/v1/operations/{end.pk}/chain/").json()["results"]
        assert [one["id"] for one in chain] == [str(refused.pk), str(reissue.pk)]


def test_a_changed_account_needs_a_second_person_whatever_the_amount(refused, on_case, act, api_as):
    assert on_case(refused, "reissue", account=OTHER_ACCOUNT).json()["state"] == "garnie"
    assert act(linked(refused), "validate").status_code == 403
    assert act(linked(refused), "validate", by=api_as("approver")).json()["account"] == OTHER_ACCOUNT


def test_a_withdrawn_reissue_leaves_the_debt_open_until_it_is_replaced_or_waived(
    rail, refused, on_case, act, api_as
):
    on_case(refused, "reissue")
    assert on_case(refused, "waive", reason="OTHER").status_code == 409
    act(linked(refused), "correct", nature="ANNULATION", reason="WRONG_DATE")
    rail.run()
    assert fresh(refused).state == "a_compenser"
    assert on_case(refused, "waive", by=api_as("operator"), reason="OTHER").status_code == 403
    assert on_case(refused, "waive", reason="MERCHANT_REQUEST").json()["state"] == "waived"
    assert fresh(refused).state == "close"


def test_a_reissue_with_a_past_date_makes_nothing(refused, on_case):
    answer = on_case(refused, "reissue", payment_date="2027-01-04")
    assert (answer.json()["errors"][0]["field"], Operation.objects.count()) == ("payment_date", 1)


def test_corrections_never_add_up_to_more_than_the_original_which_stays_closed(closed, act):
    def correct(nature, **amount):
        return act(closed, "correct", nature=nature, reason="CHARGEBACK", **amount).status_code

    assert correct("COMPENSATION") == 400
    assert (correct("COMPENSATION", amount="60.00"), correct("COMPENSATION", amount="40.01")) == (200, 409)
    assert (correct("CONTREPASSATION"), correct("CONTREPASSATION")) == (200, 409)
    adjustments = Operation.objects.filter(category="ADJUSTMENT").order_by("pk")
    assert [(one.amount, one.cause) for one in adjustments] == [
        (6000, str(closed.pk)),
        (4000, str(closed.pk)),
    ]
    assert (fresh(closed).state, fresh(closed).sequence) == ("close", 5)


@pytest.mark.parametrize(
    ("nature", "amount", "taken"),
    [("COMPENSATION", {"amount": "10.00"}, 1000), ("CONTREPASSATION", {}, 10000)],
)
def test_a_correction_sent_again_under_its_reference_takes_back_once(closed, act, nature, amount, taken):
    asked = {"nature": nature, "reason": "CHARGEBACK", "reference": "cb-1", **amount}
    assert [act(closed, "correct", **asked).status_code for _ in range(2)] == [200, 200]
    act(linked(closed), "settle")
    facts = len(published())
    assert act(closed, "correct", **asked).status_code == 200
    assert [one.amount for one in Operation.objects.filter(category="ADJUSTMENT")] == [taken]
    assert len(published()) == facts


@pytest.mark.parametrize(
    "change", [{"amount": "11.00"}, {"amount": None}, {"reason": "OTHER"}, {"nature": "CONTREPASSATION"}]
)
def test_another_correction_under_a_used_reference_is_refused(closed, act, change):
    asked = {"nature": "COMPENSATION", "reason": "CHARGEBACK", "reference": "cb-1", "amount": "10.00"}
    act(closed, "correct", **asked)
    other = {name: value for name, value in (asked | change).items() if value}
    assert "A different correction" in act(closed, "correct", **other).json()["detail"]
    assert Case.objects.count() == 1


@pytest.mark.parametrize("references", [("cb-1", "cb-2"), (None, None), ("", "")])
def test_two_equal_offsets_are_two_unless_they_share_a_reference(closed, act, references):
    for reference in references:
        act(closed, "correct", nature="COMPENSATION", reason="OTHER", amount="10.00", reference=reference)
    assert [case.amount for case in Case.objects.all()] == [1000, 1000]


def test_a_reference_belongs_to_one_operation_and_a_withdrawal_is_repeated_under_it(submit, act):
    asked = {"nature": "ANNULATION", "reason": "DUPLICATE", "reference": "w-1"}
    for operation in (submit(), submit()):
        assert [act(operation, "correct", **asked).status_code for _ in range(2)] == [200, 200]
        assert states(operation) == ("close", "WITHDRAWN")


def test_a_reference_does_not_take_the_place_of_the_case_of_a_return(closed, act, clock):
    act(closed, "correct", nature="COMPENSATION", reason="OTHER", amount="10.00", reference="REGULARISATION")
    corrections.report_unpaid([closed.pk], reason="RETURNED", actor=SYSTEM, now=clock.now)
    assert dict(Case.objects.values_list("nature", "amount")) == {
        "COMPENSATION": 1000,
        "REGULARISATION": 9000,
    }


@pytest.mark.parametrize(
    ("amount", "status", "left"), [("10.00", 409, "QUEUED"), ("150.25", 200, "WITHDRAWN")]
)
def test_a_withdrawal_of_a_part_does_not_withdraw_the_whole(submit, act, amount, status, left):
    operation = submit()
    answer = act(operation, "correct", nature="ANNULATION", reason="WRONG_AMOUNT", amount=amount)
    assert (answer.status_code, states(operation)[1]) == (status, left)


def test_a_paid_operation_closes_only_once_its_offset_has_run_and_its_cycle_is_covered(rail, submit, act):
    operation = submit(category="DEBIT")
    rail.run()
    assert (
        act(operation, "correct", nature="COMPENSATION", reason="OTHER", amount="0.25").json()["state"]
        == "a_compenser"
    )
    act(linked(operation), "settle")
    rail.run()
    assert states(operation) == ("compensee", "SETTLED")
    rail.run("2027-03-01 18:30")
    assert fresh(operation).state == "close"


def test_a_failed_distribution_opens_a_case(submit, act, on_case):
    operation = submit(category="DISTRIBUTION", scheme=None)
    assert act(operation, "settle", outcome="FAILED").json()["state"] == "a_compenser"
    on_case(operation, "reissue")
    act(linked(operation), "settle")
    assert fresh(operation).state == "close"
