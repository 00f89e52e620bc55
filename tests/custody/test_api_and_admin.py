import base64
import logging
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from custody import rotation
from custody.models import Certificate, NucleaCertificate
from slc.kernel import ticks
from slc.kernel.audit import trail
from slc.kernel.audit.models import Entry
from tests.custody import samples
from tests.fixtures.custody import CNPJ, nuclea_keys

API = "/api/v1/certificates/"
PAGE = "/admin/custody/certificate/"
NUCLEAS_PAGE = "/admin/custody/nucleacertificate/"


def test_a_custodian_rotates_through_the_api(api_as, active_certificate, issue):
    api, issued = api_as("custodian"), issue()
    created = api.post(
        API, {"certificate": issued.keys.certificate_pem.decode(), "key_reference": "mistyped"}
    )
    assert (created.status_code, created.data["state"], created.data["cnpj"]) == (201, "pending", CNPJ)
    address = f"{API}{created.data['id']}/"

    assert api.post(f"{address}activate/").status_code == 202
    ticks.run(rotation.STEP)
    assert "no file named “mistyped”" in api.get(address).data["activation_error"]

    api.post(f"{address}activate/", {"key_reference": issued.reference})
    ticks.run(rotation.STEP)
    [active] = api.get(API, {"state": "active"}).json()["results"]
    assert (active["id"], active["not_after"]) == (created.data["id"], "2098-12-31T21:00:00-03:00")
    assert api.post(f"{address}activate/").status_code == 409
    assert (
        api.post(f"{API}{active_certificate.pk}/revoke/", {"reason": "Replaced"}).data["state"] == "revoked"
    )


def test_a_set_time_can_be_cancelled(api, register):
    address = f"{API}{register().pk}/"
    assert (
        api.post(f"{address}activate/", {"at": "2027-03-15T06:00"}).data["activate_at"]
        == "2027-03-15T06:00:00-03:00"
    )
    assert api.post(f"{address}cancel-activation/").data["activate_at"] is None
    assert api.post(f"{address}cancel-activation/").status_code == 409


@pytest.mark.parametrize("later", ["2027-03-15T06:00", "2027-03-15T09:00:00Z", "2027-03-15"])
def test_a_later_time_under_another_name_is_not_taken_for_now(api, register, later):
    address = f"{API}{register().pk}/"
    assert "`at`" in api.post(f"{address}activate/", {"activate_at": later}).json()["detail"]
    assert api.get(address).data["activate_at"] is None
    theirs = {"certificate": nuclea_keys().certificate_pem.decode(), "at": later}
    assert "`use_from`" in api.post("/api/v1/nuclea-certificates/", theirs).json()["detail"]


def test_a_past_time_under_another_name_is_ignored(api, register):
    body = {"asked_at": "2027-02-01T10:00", "ticket": "CHG-1"}
    assert api.post(f"{API}{register().pk}/activate/", body).status_code == 202


def test_nucleas_certificates_in_the_api(api, custody):
    created = api.post(
        "/api/v1/nuclea-certificates/", {"certificate": nuclea_keys().certificate_pem.decode()}
    )
    assert (created.status_code, created.data["ca_code"]) == (201, 1)
    withdraw = f"/api/v1/nuclea-certificates/{created.data['id']}/withdraw/"
    assert [api.post(withdraw, {"reason": "A mistake"}).status_code for _ in range(2)] == [200, 409]


@pytest.mark.parametrize(
    ("role", "read", "write"), [("auditor", 200, 403), ("operator", 200, 403), ("integrator", 403, 403)]
)
def test_only_a_custodian_writes(api_as, staff, active_certificate, role, read, write):
    api, client, pk = api_as(role), staff(role), active_certificate.pk
    assert api.get(API).status_code == client.get(f"{PAGE}{pk}/change/").status_code == read
    assert api.post(f"{API}{pk}/revoke/", {"reason": "x"}).status_code == write
    assert client.post(f"{PAGE}{pk}/do/revoke/", {"reason": "x"}).status_code == write


@pytest.mark.parametrize("field", ["certificate", "key_reference"])
@pytest.mark.parametrize("form", ["PEM", "PFX"])
def test_a_pasted_private_key_is_neither_stored_nor_logged(api, staff, issue, caplog, field, form):
    caplog.set_level(logging.DEBUG)
    secret = samples.key_bytes() if form == "PEM" else base64.encodebytes(samples.pfx())
    given = {
        "certificate": issue().keys.certificate_pem.decode(),
        "key_reference": "key-1",
        field: secret.decode(),
    }
    client = staff("custodian")
    entries = Entry.objects.count()

    answer, page = api.post(API, given), client.post(f"{PAGE}do/register/", given)
    assert (answer.status_code, answer.json()["errors"][0]["field"]) == (400, field)
    assert list(page.context["form"].errors) == [field]
    assert (Certificate.objects.count(), Entry.objects.count()) == (0, entries)
    line = secret.decode().splitlines()[5]
    assert line not in caplog.text + answer.text + page.text + repr(dict(client.session))


def test_an_uploaded_pfx_is_refused(staff, custody):
    given = {"file": SimpleUploadedFile("a1.pfx", samples.legacy_pfx()), "key_reference": "a1.pfx"}
    assert "This holds a private key" in staff("custodian").post(f"{PAGE}do/register/", given).text
    assert "Give the certificate once" in staff("custodian").post(f"{PAGE}do/register/", {}).text


def test_a_custodian_rotates_in_the_admin(staff, active_certificate, issue, clock):
    client, issued = staff("custodian"), issue()
    file = SimpleUploadedFile("a1.cer", issued.keys.certificate.public_bytes(samples.Encoding.DER))
    page = client.post(f"{PAGE}do/register/", {"file": file, "key_reference": issued.reference}, follow=True)
    assert "11.222.333/0001-81" in page.text
    row = Certificate.objects.latest("pk")

    asked = {"at": "2027-03-15T06:00", "key_reference": issued.reference}
    assert "about to prove the key" in client.post(f"{PAGE}{row.pk}/do/activate/", asked, follow=True).text
    ticks.run(rotation.STEP)
    assert "The key was proved" in client.get(PAGE).text
    clock.set("2027-03-15 06:00")
    ticks.run(rotation.STEP)
    assert [(entry.action.partition(".")[2], entry.actor) for entry in trail.history(row)] == [
        ("registered", "user:custodian"),
        ("activation_requested", "user:custodian"),
        ("key_proved", "system"),
        ("activated", "system"),
    ]
    assert client.get(f"{PAGE}{row.pk}/do/download/").content == issued.keys.certificate_pem


def test_nucleas_certificates_in_the_admin(staff, custody):
    client = staff("custodian")
    page = client.post(
        f"{NUCLEAS_PAGE}do/register/", {"certificate": nuclea_keys().certificate_pem.decode()}, follow=True
    )
    assert ">Encrypts and verifies<" in page.text
    client.post(f"{NUCLEAS_PAGE}{NucleaCertificate.objects.get().pk}/do/withdraw/", {"reason": "A mistake"})
    assert "Withdrawn" in client.get(NUCLEAS_PAGE).text


def test_every_state_is_shown_in_portuguese(staff, active_certificate, rotate):
    rotate()
    client = staff("auditor")
    for address in (PAGE, f"{PAGE}{active_certificate.pk}/change/"):
        page = client.get(address, headers={"Accept-Language": "pt-BR"}).text
        assert re.search(r">\s*Substituído\s*<", page)
        assert not re.search(r">\s*retired\s*<", page)
