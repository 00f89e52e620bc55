"""Choosing a file in Chromium. A script's error fails any test here."""

import pytest

from operations.collectives.models import Collective
from tests.site.browser.test_journeys import SPREADSHEET

IMPORT = "/admin/collectives/collective/do/upload/"
UPLOADS = [
    IMPORT,
    "/admin/cjur/configuration/do/load_table/",
    "/admin/custody/certificate/do/register/",
    "/admin/custody/nucleacertificate/do/register/",
    "/admin/rail/file/do/upload/",
]
OTHER_VALUES = "inputs => inputs.filter((input) => input.type !== 'file').map((input) => input.value)"


def choose(desk, name, content):
    desk.page.set_input_files("[name=file]", {"name": name, "mimeType": "text/csv", "buffer": content})
    return desk


@pytest.mark.parametrize("address", UPLOADS)
def test_choosing_a_file_fills_no_other_field(desk, everyone, address):
    staff = desk("en", everyone).visit(address)
    inputs = staff.page.locator("input")
    before = inputs.evaluate_all(OTHER_VALUES)
    choose(staff, "escolhido.csv", b"1")
    assert inputs.evaluate_all(OTHER_VALUES) == before


def test_an_import_is_known_by_its_content_and_not_by_its_name(desk, user, institution):
    operator = desk("en", user("operator"))

    def upload(name, content):
        return choose(operator.visit(IMPORT), name, content).press("Confirm")

    upload("pagamentos.csv", SPREADSHEET)
    assert upload("pagamentos.csv", SPREADSHEET.replace(b"p-1", b"p-3")).shows("Waiting for confirmation")
    assert upload("cópia.csv", SPREADSHEET).shows("This file was uploaded before. This is that import.")
    assert Collective.objects.count() == 2
