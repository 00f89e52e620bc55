import pytest

from operations.models import Case, MerchantBlock, Operation
from tests.fixtures.kernel import fields_of
from tests.fixtures.rail import fresh, states

LIST = "/admin/operations/operation/"
TYPED = {
    "reference": "typed-1",
    "category": "CREDIT",
    "amount": "1,234.56",
    "scheme": "003",
    "merchant_document": "11.222.333/0001-81",
    "merchant_name": "Padaria São João",
    "account_ispb": "00000000",
    "account_branch": "1",
    "account_number": "12345-6",
    "account_type": "CC",
}


def do(client, operation, name, **data):
    return client.post(f"{LIST}{operation.pk}/do/{name}/", data)


def test_the_form_makes_one_operation_however_often_it_is_sent(institution, staff):
    operator = staff("operator")
    assert [operator.post(f"{LIST}do/enter/", TYPED).status_code for _ in range(2)] == [302, 302]
    made = Operation.objects.get()
    assert (made.amount, made.initiator, made.account_branch, made.account_number) == (
        123456,
        "STAFF",
        "0001",
        "123456",
    )


def test_each_showing_of_the_correction_form_takes_back_once(rail, submit, staff):
    operator, operation = staff("operator"), submit(category="ANTICIPATION")
    rail.run()
    for cases in (1, 2):
        shown = fields_of(operator.get(f"{LIST}{operation.pk}/do/correct/"))
        typed = {**shown, "nature": "COMPENSATION", "reason": "OTHER", "amount": "10.00"}
        first, second = (do(operator, operation, "correct", **typed) for _ in range(2))
        assert (Case.objects.count(), second["Location"]) == (cases, first["Location"])


def test_the_form_shows_each_error_at_its_field(institution, staff):
    page = staff("operator").post(
        f"{LIST}do/enter/", {**TYPED, "merchant_document": "1", "account_ispb": "1"}
    )
    assert (set(page.context["form"].errors), Operation.objects.count()) == (
        {"merchant_document", "account_ispb"},
        0,
    )


def test_every_step_of_the_life_cycle_has_its_button(submit, staff):
    operator, operation = staff("operator"), submit(account=None, hold=True)
    for name, data, state in [
        ("fill", TYPED, "garnie"),
        ("suspend", {"reason": "OTHER"}, "suspendue"),
        ("resume", {"reason": "CLEARED"}, "garnie"),
        ("validate", {}, "validee"),
        ("correct", {"nature": "ANNULATION", "reason": "OTHER"}, "close"),
    ]:
        assert f"/do/{name}/" in operator.get(f"{LIST}{operation.pk}/change/").text
        do(operator, operation, name, **data)
        assert fresh(operation).state == state
    timeline = operator.get(f"{LIST}{operation.pk}/change/").context["panels"][-1]
    assert len(timeline.rows) >= fresh(operation).sequence


def test_a_bulk_command_first_shows_count_and_total_and_notices_a_change(submit, staff):
    operator, first = staff("operator"), submit(hold=True)
    chosen = {"action": "cancel", "select_across": "1", "_selected_action": [first.pk]}
    page = operator.post(LIST, {**chosen, "index": "0"})
    assert ("R$ 150.25" in page.text, fresh(first).state) == (True, "garnie")
    second = submit(hold=True)
    stale = operator.post(LIST, {**chosen, "reason": "OTHER", "shown": page.context["summary"]["shown"]})
    assert ("R$ 300.50" in stale.text, fresh(first).state) == (True, "garnie")
    operator.post(LIST, {**chosen, "reason": "OTHER", "shown": stale.context["summary"]["shown"]})
    assert {fresh(first).state, fresh(second).state} == {"annulee"}


@pytest.mark.parametrize("typed", ["pedido 7", "11.444.777/0001-61", "acougue", "AÇOUGUE do ze"])
def test_search_finds_an_operation_as_people_type_it(submit, staff, typed):
    submit()
    wanted = submit(reference="pedido 7", merchant={"document": "11444777000161", "name": "Açougue do Zé"})
    assert list(staff("operator").get(LIST, {"q": typed}).context["cl"].result_list) == [wanted]


def test_a_case_is_reissued_from_its_page(rail, submit, staff):
    rail.simulator.add_scenario("refuse_record", 1)
    submit()
    rail.run()
    case, operator = Case.objects.get(), staff("operator")
    assert "/do/reissue/" in operator.get(f"/admin/operations/case/{case.pk}/change/").text
    operator.post(f"/admin/operations/case/{case.pk}/do/reissue/", {"account_type": "CC"})
    assert states(case.linked.get()) == ("validee", "QUEUED")


def test_compliance_blocks_and_unblocks_a_merchant(submit, staff):
    operation, compliance = submit(), staff("compliance")
    blocks = "/admin/operations/merchantblock/"
    compliance.post(f"{blocks}do/block/", {"document": "11222333000181", "reason": "SANCTIONS"})
    assert fresh(operation).state == "suspendue"
    compliance.post(f"{blocks}{MerchantBlock.objects.get().pk}/do/lift/", {"reason": "CLEARED"})
    assert fresh(operation).state == "validee"
