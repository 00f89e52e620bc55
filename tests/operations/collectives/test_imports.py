import io

import openpyxl
import pytest

from operations.collectives import imports, launching, population, selectors
from operations.collectives.models import Collective, FilePart
from operations.collectives.spreadsheets import reading
from operations.models import Operation
from slc.kernel.alerts.services import open_alerts
from slc.kernel.errors import Conflict, Forbidden
from tests.fixtures.kernel import alerts, kill, published
from tests.operations.collectives.calls import (
    anomalies_of,
    causes,
    counts,
    finished,
    payment,
    post_file,
    work,
)
from tests.operations.collectives.files import CLEAN, ROWS, SAMPLES, as_csv, as_xlsx, row

pytestmark = pytest.mark.usefixtures("small_lots")

MIXED = as_csv(
    row(),
    row(reference="two-ways", amount="1.234"),
    row(reference="mangled", merchant_document="1,12223E+13"),
    row(reference="late", payment_date="26/02/2027", merchant_name="=1+1"),
)


def downloaded(answer):
    assert answer.status_code == 200
    return b"".join(answer.streaming_content)


@pytest.fixture
def upload(actor, clock):
    def as_operator(content, **options):
        file = io.BytesIO(content)
        return imports.receive(file, name="a.csv", actor=actor("operator"), now=clock.now, **options)[0]

    return as_operator


def test_the_same_payments_pay_nobody_twice_whatever_the_file_or_its_reference(api):
    first = post_file(api, CLEAN.encode())
    assert (first.status_code, counts(finished(api, first))) == (202, ("done", 3, 3, 0))

    again = post_file(api, CLEAN.encode())
    assert (again.status_code, again.json()["id"]) == (200, first.json()["id"])
    assert post_file(api, as_xlsx(*ROWS)).status_code == 409
    brazilian = (SAMPLES / "excel-pt.csv").read_text(encoding="utf-8").encode("cp1252")
    for number, content in enumerate([CLEAN.encode(), brazilian, as_xlsx(*ROWS)]):
        assert finished(api, post_file(api, content, f"other-{number}"))["replayed"] == 3
    assert sorted(Operation.objects.values_list("amount", flat=True)) == [15025, 123456, 9800000]


@pytest.mark.parametrize("in_query", [False, True])
def test_a_dry_run_tells_totals_and_errors_and_creates_nothing(api, in_query):
    if in_query:
        trial = api.post(
            "/api/v1/imports/?dry_run=true", {"file": io.BytesIO(MIXED)}, format="multipart"
        ).json()
    else:
        trial = post_file(api, MIXED, dry_run="true").json()

    assert (trial["rows"], trial["total"], trial["refused"]) == (4, "150.25", 3)
    assert [(error["row"], error["errors"][0]["field"]) for error in trial["errors"]] == [
        (3, "amount"),
        (4, "merchant_document"),
        (5, "payment_date"),
    ]
    assert "1.234 can be read" in trial["errors"][0]["detail"]
    assert (Collective.objects.count(), Operation.objects.count(), published()) == (0, 0, [])


def test_a_total_under_the_table_and_control_characters_are_refused_rows(api):
    content = as_csv(row(), row(reference="b", merchant_name="Padaria\0"), ["Total", "", "300,50"])
    done = finished(api, post_file(api, content))
    assert (done["total"], causes(api, done)) == ("150.25", [(3, "INVALID"), (4, "INVALID")])


def test_a_preview_flags_payments_that_exist_under_another_reference(api):
    for number, amount in enumerate(["150.25", "20.00", "30.00"]):
        made = api.post(
            "/api/v1/operations/", payment(f"old-{number}", amount=amount, payment_date="2027-03-02")
        )
    api.post(f"/api/v1/operations/{made.json()['id']}/correct/", {"nature": "ANNULATION", "reason": "OTHER"})
    content = as_csv(
        row(reference="same-date"),
        row(reference="no-date", amount="20,00", payment_date=""),
        row(reference="other-date", payment_date="03/03/2027"),
        row(reference="other-amount", amount="150,26"),
        row(reference="was-withdrawn", amount="30,00"),
        row(reference="order-old-0"),
    )
    trial = post_file(api, content, dry_run="true").json()

    assert [(alike["row"], alike["existing_reference"]) for alike in trial["look_alikes"]] == [
        (2, "order-old-0"),
        (3, "order-old-1"),
    ]
    assert (trial["look_alike_count"], trial["existing"], trial["errors"]) == (2, 1, [])


@pytest.mark.parametrize("language", ["en", "pt-BR"])
@pytest.mark.parametrize("extension", ["csv", "xlsx"])
def test_refused_rows_are_refused_again_as_they_come(api, extension, language):
    first = finished(api, post_file(api, MIXED))
    assert causes(api, first) == [(3, "INVALID"), (4, "INVALID"), (5, "REJECTED")]
    address = f"/api/v1/collectives/{first['id']}/refused-rows/?format={extension}"

    second = finished(
        api, post_file(api, downloaded(api.get(address, HTTP_ACCEPT_LANGUAGE=language)), "again")
    )
    before, after = (
        [(a["detail"], a["content"]) for a in anomalies_of(api, done)] for done in (first, second)
    )
    assert [detail for detail, _ in after] == [detail for detail, _ in before]
    assert after[2][1]["merchant_name"] == "=1+1"


def test_refused_rows_are_mended_and_uploaded_under_their_own_references(api):
    first = finished(api, post_file(api, MIXED))
    content = downloaded(api.get(f"/api/v1/collectives/{first['id']}/refused-rows/?format=xlsx"))
    book = openpyxl.load_workbook(io.BytesIO(content))
    sheet = book.active
    assert sheet["G4"].data_type == "s"
    sheet["C2"], sheet["F3"], sheet["D4"] = 1234, "11.222.333/0001-81", "02/03/2027"
    book.save(mended := io.BytesIO())

    assert counts(finished(api, post_file(api, mended.getvalue(), "mended"))) == ("done", 3, 3, 0)
    assert Operation.objects.get(reference="two-ways").amount == 123400


@pytest.mark.parametrize("language", ["en", "pt-BR"])
def test_the_template_filled_in_is_an_import(api, language):
    content = downloaded(api.get("/api/v1/imports/template/", HTTP_ACCEPT_LANGUAGE=language))
    book = openpyxl.load_workbook(io.BytesIO(content))
    book.active.append([*row(), "01/02/2027", "sim"])
    book.save(filled := io.BytesIO())

    finished(api, post_file(api, filled.getvalue()))
    operation = Operation.objects.get()
    assert (operation.account_number, str(operation.sale_date), operation.hold) == (
        "123456",
        "2027-02-01",
        True,
    )


@pytest.mark.parametrize(
    ("content", "fields", "field"),
    [
        (b"", {}, "file"),
        (b"a;b;c\n1;2;3\n", {}, "file"),
        (as_csv(*[row()] * 5) + b'"open', {}, "file"),
        (as_csv(row()), {"reference": ""}, "reference"),
        (as_csv(row()), {"dryrun": "true"}, "dryrun"),
        (as_csv(row()), {"dry_run": "perhaps"}, "dry_run"),
    ],
    ids=["empty", "no-header", "late-fault", "no-reference", "misspelt-field", "bad-flag"],
)
def test_a_bad_upload_names_the_field_and_leaves_nothing(api, content, fields, field):
    answer = post_file(api, content, **fields)
    assert (answer.status_code, answer.json()["errors"][0]["field"]) == (400, field)
    assert not Collective.objects.exists()


@pytest.mark.parametrize(
    ("query", "form", "field"),
    [
        ("", {"file": [io.BytesIO(as_csv(cells)) for cells in ROWS]}, "file"),
        ("", {"dry_run": ["true", "false"]}, "dry_run"),
        ("?dry_run=false", {"dry_run": "true"}, "dry_run"),
        ("?reference=another", {}, "reference"),
    ],
)
def test_a_field_with_two_values_is_refused(api, query, form, field):
    form = {"file": io.BytesIO(as_csv(row())), "reference": "one", **form}
    answer = api.post(f"/api/v1/imports/{query}", form, format="multipart")
    assert (answer.status_code, Collective.objects.count()) == (400, 0)
    assert answer.json()["errors"][0]["field"] == field


def test_a_field_may_have_the_same_value_in_the_form_and_in_the_query(api):
    form = {"file": io.BytesIO(as_csv(row())), "dry_run": "true"}
    assert api.post("/api/v1/imports/?dry_run=true", form, format="multipart").json()["rows"] == 1


@pytest.mark.parametrize("media_type", ["", "application/json", "multipart/form-data"])
def test_an_upload_with_no_body_is_told_to_send_a_file(api, media_type):
    answer = api.generic("POST", "/api/v1/imports/?dry_run=true", content_type=media_type)
    assert (answer.status_code, answer.json()["errors"][0]["field"]) == (400, "file")


def test_an_upload_over_200_mb_is_refused_unread(api):
    answer = api.generic("POST", "/api/v1/imports/", b"x", CONTENT_LENGTH=str(201 * 2**20))
    assert (answer.status_code, "200 MB" in answer.json()["detail"]) == (413, True)


class TestALargeFile:
    @pytest.fixture(autouse=True)
    def every_file_is_large(self, monkeypatch):
        monkeypatch.setattr(imports, "READ_AT_ONCE_BYTES", 10)
        monkeypatch.setattr(imports, "PART_BYTES", 100)

    @pytest.mark.parametrize("content", [CLEAN.encode(), as_xlsx(*ROWS)], ids=["csv", "xlsx"])
    def test_is_read_by_a_worker(self, api, content):
        answer = post_file(api, content)
        assert (answer.json()["state"], FilePart.objects.count() > 1) == ("reading", True)
        assert counts(finished(api, answer)) == ("done", 3, 3, 0)
        assert not FilePart.objects.exists()

    def test_of_too_many_rows_is_refused_in_the_request(self, api, monkeypatch):
        monkeypatch.setattr(reading, "MAX_ROWS", 2)
        assert post_file(api, CLEAN.encode()).status_code == 413

    def test_that_proves_unreadable_enters_nothing_and_frees_its_reference(self, api):
        rows = [row(reference=f"r{n}", payment_date="03/04/2027") for n in range(7)]
        failed = finished(api, post_file(api, as_csv(*rows, row(payment_date="03/25/2027"))))

        assert (counts(failed), "month first" in failed["failure"]) == (("unreadable", 0, 0, 0), True)
        assert (Operation.objects.count(), len(alerts("import.unreadable"))) == (0, 1)
        assert post_file(api, CLEAN.encode()).status_code == 202

    def test_that_keeps_killing_its_worker_is_given_up_and_frees_its_reference(self, api):
        answer = post_file(api, CLEAN.encode())
        kill(imports.STEP, population, "freeze", times=5)
        failed = finished(api, answer)

        assert (counts(failed), "memory" in failed["failure"]) == (("unreadable", 0, 0, 0), True)
        assert (Operation.objects.count(), len(alerts("import.unreadable"))) == (0, 1)
        assert counts(finished(api, post_file(api, CLEAN.encode()))) == ("done", 3, 3, 0)

    def test_outlives_fewer_deaths(self, api):
        answer = post_file(api, CLEAN.encode())
        kill(imports.STEP, population, "freeze", times=4)
        assert counts(finished(api, answer)) == ("done", 3, 3, 0)


def test_a_persons_import_waits_at_its_preview(upload, actor, clock):
    collective = upload(MIXED)
    work()
    assert (collective.state, Operation.objects.count(), published()) == ("preview", 0, [])
    assert upload(MIXED) == collective
    assert not selectors.open_anomalies().exists()

    launching.confirm(collective.pk, actor=actor("operator"), now=clock.now)
    work()
    assert (Operation.objects.get().initiator, selectors.open_anomalies().count()) == ("STAFF", 3)
    with pytest.raises(Conflict):
        launching.discard(collective.pk, actor=actor("operator"), now=clock.now)


@pytest.mark.parametrize(("last", "state"), [("400000,00", "running"), ("400000,01", "awaiting_approval")])
def test_the_limit_is_on_the_total(upload, actor, clock, last, state):
    collective = upload(as_csv(row(amount="600000,00"), row(reference="b", amount=last)))
    assert launching.confirm(collective.pk, actor=actor("operator"), now=clock.now).state == state


def test_over_the_limit_a_second_person_approves_the_whole_import(api_as, user, actor, clock):
    author = actor("operator", "approver")
    file = io.BytesIO(as_csv(row(amount="2000000,00")))
    collective, _ = imports.receive(file, name="a.csv", actor=author, now=clock.now)
    approve = f"/api/v1/collectives/{collective.pk}/approve/"
    assert api_as("approver").post(approve).status_code == 409
    launching.confirm(collective.pk, actor=author, now=clock.now)
    work()
    assert list(selectors.awaiting_approval()) == [collective] and not Operation.objects.exists()
    assert [alert["amount"] for alert in alerts("import.awaiting_approval")] == ["2000000.00"]
    assert "R$ 2,000,000.00" in open_alerts().get().message

    for refused in (author, actor("operator")):
        with pytest.raises(Forbidden):
            launching.approve(collective.pk, actor=refused, now=clock.now)
    assert api_as("approver", owner=user("operator", "approver")).post(approve).status_code == 403
    launching.approve(collective.pk, actor=actor("approver"), now=clock.now)
    work()

    operation = Operation.objects.get()
    assert (operation.state, operation.validated_by) == ("validee", actor("approver").person)
    assert not open_alerts().exists()


@pytest.mark.parametrize(
    ("owner", "state"), [("operator", "awaiting_approval"), ("integrator", "running"), (None, "running")]
)
def test_a_staff_members_own_key_is_no_way_round_the_second_person(api_as, user, owner, state):
    content = as_csv(row(amount="600000,00"), row(reference="b", amount="600000,00"))
    api = api_as("operator", owner=owner and user(owner))
    assert post_file(api, content).json()["state"] == state


def test_a_discarded_import_frees_its_reference(upload, actor, clock):
    discarded = upload(MIXED, reference="march")
    launching.discard(discarded.pk, actor=actor("operator"), now=clock.now)
    assert upload(CLEAN.encode(), reference="march") != discarded
    with pytest.raises(Conflict):
        launching.confirm(discarded.pk, actor=actor("operator"), now=clock.now)
