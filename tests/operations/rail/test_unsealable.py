"""An XSD refuses what intake took. The payments at fault wait, and all the others make their cutoff."""

import pytest

from operations import corrections
from operations.rail.models import Answer
from slc.kernel.access.actors import SYSTEM
from slc.kernel.alerts.services import open_alerts
from slc.nuclea import rest
from tests.fixtures.kernel import alerts
from tests.fixtures.rail import ACCOUNT, fresh, outbound, states

WITH_LETTERS = {"document": "12.ABC.345/01DE-35", "name": "Bar do Zé"}
PERSON = {"document": "529.982.247-25", "name": "Feirante"}


@pytest.fixture
def xsd(settings, tmp_path):
    """`xsd("ASLC027", "TpCt", "CC")` installs a schema whose one rule is that field's pattern."""
    settings.SLC_XSD_DIR = str(tmp_path)

    def install(code, field, pattern):
        (tmp_path / f"{code}.xsd").write_text(
            f"""<schema xmlns="http://www.w3.org/2001/XMLSchema"
                        targetNamespace="http://www.cip-bancos.org.br/ARQ/{code}.xsd">
              <element name="ASLCDOC"/>
              <element name="{field}">
                <simpleType><restriction base="string"><pattern value="{pattern}"/></restriction></simpleType>
              </element>
            </schema>"""
        )

    return install


@pytest.fixture
def digits_only(xsd):
    xsd("ASLC027", "CNPJ_CPFPontoVenda", "[0-9]+")


def rail_states(operations):
    return [states(one)[1] for one in operations]


@pytest.mark.parametrize("faulty", [{0}, {4}, {1, 2, 4}])
def test_the_rest_of_the_file_leaves(rail, submit, digits_only, monkeypatch, faulty):
    monkeypatch.setattr("operations.rail.sifting.GROUP", 2)
    operations = [submit(merchant=WITH_LETTERS) if place in faulty else submit() for place in range(5)]
    rail.run()
    assert rail_states(operations) == ["QUEUED" if place in faulty else "ACCEPTED" for place in range(5)]
    assert [(file.name[-5:], file.records) for file in outbound()] == [("00001", 5 - len(faulty))]
    assert {place for place, one in enumerate(operations) if fresh(one).transfer.error} == faulty


def test_so_do_later_payments_and_the_one_at_fault_once_the_schema_takes_it(rail, submit, xsd, digits_only):
    held = submit(merchant=WITH_LETTERS)
    rail.run()
    later = submit()
    rail.run(minutes=1)
    assert (rail_states([held, later]), open_alerts().get().type) == (
        ["QUEUED", "ACCEPTED"],
        "file.not_sealed",
    )
    xsd("ASLC027", "CNPJ_CPFPontoVenda", "[0-9A-Z]+")
    rail.run(minutes=1)
    assert (fresh(held).transfer.error, len(alerts("file.not_sealed")), open_alerts().count()) == ("", 1, 0)
    rail.run("2027-03-02 12:00")
    assert [rail.times_paid(one) for one in (held, later)] == [1, 1]


def test_many_at_fault_are_tried_seldom_unless_staff_ask(rail, submit, xsd, digits_only, monkeypatch, api):
    monkeypatch.setattr("operations.rail.sifting.GROUP", 1)
    operations = [submit(merchant=WITH_LETTERS) for _ in range(2)]
    rail.run()
    xsd("ASLC027", "CNPJ_CPFPontoVenda", "[0-9A-Z]+")
    rail.run(minutes=4)
    assert rail_states(operations) == ["QUEUED"] * 2
    api.post("/api/v1/recovery/dispatch/")
    rail.run()
    assert rail_states(operations) == ["ACCEPTED"] * 2


def test_the_alert_leads_to_those_at_fault_and_ends_when_they_are_withdrawn(rail, submit, digits_only, staff):
    held, _dated_later = submit(merchant=WITH_LETTERS), submit(payment_date="2027-03-10")
    rail.run()
    page = staff("operator").get(open_alerts().get().link)
    assert [transfer.pk for transfer in page.context["cl"].result_list] == [held.pk]
    corrections.withdraw([held.pk], reason="OTHER", actor=SYSTEM, now=rail.clock.now)
    rail.run()
    assert open_alerts().count() == 0


def test_the_error_names_the_field_and_shows_no_cpf(rail, submit, xsd):
    xsd("ASLC027", "CNPJ_CPFPontoVenda", "[0-9]{14}")
    operation = submit(merchant=PERSON)
    rail.run()
    error = fresh(operation).transfer.error
    assert "Element 'CNPJ_CPFPontoVenda'" in error
    assert "[0-9]{14}" in error
    assert "52998224725" not in error


@pytest.mark.parametrize("fault", ["header", "broken schema"])
def test_a_fault_that_is_no_payments_own_holds_them_all(rail, submit, xsd, fault):
    xsd("ASLC027", "DtRef", "[0-9]{8}" if fault == "header" else "(")
    operations = [submit(), submit()]
    rail.run()
    assert (rail_states(operations), open_alerts().get().type) == (["QUEUED"] * 2, "file.not_sealed")
    assert all(fresh(one).transfer.error for one in operations)


@pytest.mark.parametrize("rail", ["rest"], indirect=True)
def test_a_request_that_cannot_be_written_holds_up_no_other(rail, submit, monkeypatch):
    write_order = rest.write_order

    def refuse_one_account(product, institution, payments, **options):
        if payments[0].account.number == "777":
            raise ValueError("no good")
        return write_order(product, institution, payments, **options)

    monkeypatch.setattr(rest, "write_order", refuse_one_account)
    operations = [submit(), submit(account={**ACCOUNT, "number": "777"})]
    rail.run()
    assert rail_states(operations) == ["ACCEPTED", "QUEUED"]


def test_domicile_answers_that_cannot_be_built_alert_and_go_once_they_can(rail, xsd):
    xsd("ASLC023", "DtRef", "[0-9]{8}")
    xsd("ASLC025", "DtRef", "[0-9]{8}")
    rail.simulator.add_scenario("domicile_notice", 1)
    rail.run("2027-03-01 15:00")
    assert (Answer.objects.get().state, open_alerts().get().type) == ("queued", "domicile.answers_not_sealed")
    xsd("ASLC023", "DtRef", ".*")
    xsd("ASLC025", "DtRef", ".*")
    rail.run(minutes=1)
    assert (Answer.objects.get().state, open_alerts().count()) == ("accepted", 0)


def test_the_error_is_shown_as_text(rail, submit, xsd, staff):
    xsd("ASLC027", "TpCt", "&lt;b&gt;")
    operation = submit()
    rail.run()
    for page in ("/admin/rail/transfer/", f"/admin/operations/operation/{operation.pk}/change/"):
        assert "pattern &#x27;&lt;b&gt;&#x27;.</code>" in staff("operator").get(page).text
