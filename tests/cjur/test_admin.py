import json

import lxml.html
from django.core.files.uploadedfile import SimpleUploadedFile

from cjur import configuring, selectors
from cjur.models import CourtPeriod, Delivery
from slc.kernel.alerts.models import Alert
from tests.cjur.court import CNJ, DENIED, OTHER_CNJ, fresh
from tests.fixtures.kernel import fields_of

URL = "/admin/cjur/"
LISTS = [
    "processing",
    "sentence",
    "review",
    "delivery",
    "configuration",
    "courtperiod",
    "processing/do/overview",
]


def test_every_page_opens_for_the_legal_role_alone(court, legal, staff):
    row, waiting = court.treat("Sentença proferida"), court.take()
    court.post(court.event(), body=b"\xff{")
    pages = [
        *(f"{URL}{name}/" for name in LISTS),
        *(f"{URL}processing/{each.pk}/change/" for each in (row, waiting)),
        *(f"{URL}delivery/{each.pk}/change/" for each in Delivery.objects.all()),
        f"{URL}sentence/{row.sentence.pk}/change/",
        f"{URL}review/{row.review.pk}/change/",
        f"{URL}configuration/{configuring.in_force('codigos').pk}/change/",
        *(alert.link for alert in Alert.objects.all()),
    ]
    operator = staff("operator")
    answers = {
        page: (legal.get(page, follow=True).status_code, operator.get(page).status_code) for page in pages
    }
    assert answers == dict.fromkeys(pages, (200, 403))


def test_a_processing_shows_its_rule_its_text_as_text_and_the_earlier_sentences(court, legal):
    court.treat(DENIED, at="2027-02-01T09:00:00Z")
    row = court.treat("<img src=x> Julgo procedente o pedido.\0")
    page = legal.get(f"{URL}processing/{row.pk}/change/").text
    assert "&lt;img src=x&gt;" in page and "<img src=x>" not in page and "concluido" not in page
    for words in (
        "Text: dispositivo.merito",
        "Prevails",
        "Earlier",
        "Simulated: not sent",
        "Indicative deadline",
    ):
        assert words in page
    assert CNJ in legal.get(f"{URL}sentence/", {"q": "90000013120268260999"}).text


def test_overruling_takes_the_item_off_the_review_list(court, legal):
    row = court.treat("Sentença proferida")
    assert CNJ in legal.get(f"{URL}review/").text
    legal.post(f"{URL}processing/{row.pk}/do/decide/", {"outcome": "ACORDO", "note": "Conferido"})
    assert selectors.prevailing_sentence(CNJ).outcome == "ACORDO"
    assert CNJ not in legal.get(f"{URL}review/").text and CNJ in legal.get(f"{URL}review/?closed=1").text


def test_a_form_opened_before_a_colleague_overruled_does_not_undo_it(court, legal, decide):
    def filled(answer):
        return {**fields_of(answer), "note": "Conferido"}

    row = court.treat("Sentença proferida")
    url = f"{URL}processing/{row.pk}/do/decide/"
    opened = legal.get(url)
    decide(row, "ACORDO")
    answer = legal.post(url, filled(opened))
    assert fresh(row).result["tipo"] == "ACORDO"
    assert "The outcome became “Settlement approved” while this page was open" in answer.text
    legal.post(url, filled(answer))
    assert fresh(row).result["tipo"] == "OUTRA"


def test_each_figure_of_the_overview_opens_a_list_of_as_many_rows(court, hub, legal, clock, settings):
    court.post(court.event(), body=b"{")
    clock.advance(days=31)
    court.post(court.event(), body=b"{")
    hub.add_fault("down")
    court.treat("Sentença proferida")
    settings.SLC_CJUR_MAX_ATTEMPTS = 1
    hub.add_fault("down")
    court.treat(cnj=OTHER_CNJ)
    links = lxml.html.fromstring(legal.get(f"{URL}processing/do/overview/").text).xpath("//dd/a")
    listed = [legal.get(link.get("href")).context["cl"].result_count for link in links]
    assert [int(link.text) for link in links] == listed == [1, 1, 3, 1]


def test_a_failure_is_retried_from_its_page(court, hub, legal):
    hub.add_fault("down")
    row = court.treat()
    legal.post(f"{URL}processing/{row.pk}/do/retry/")
    assert fresh(row).state == "novo"


def test_a_family_goes_through_its_life(court, legal):
    court.treat()
    draft = f"{URL}configuration/{configuring.in_force('atribuicao').pk}/do/draft/"
    assert "not valid JSON" in legal.post(draft, {"proprietario": "civel", "conteudo": "{"}).text
    content = json.dumps({"regras": [{"responsavel": "bancario"}]})
    page = legal.post(draft, {"proprietario": "civel", "conteudo": content}).url.removesuffix("change/")
    assert "responsavel: bancario" in legal.get(f"{page}do/try_out/").text
    legal.post(f"{page}do/publish/")
    assert court.treat().sentence.assignee == "bancario"
    legal.post(f"{page}do/roll_back/")
    assert court.treat().sentence.assignee == "contencioso"


def test_an_uploaded_table_becomes_a_draft(legal):
    def upload(content):
        file = SimpleUploadedFile("tpu.csv", content)
        return legal.post(f"{URL}configuration/do/load_table/", {"file": file}, follow=True).text

    assert "Line 2" in upload(b"code,outcome\nx,ACORDO")
    assert "16001" in upload(b"code,outcome\n16001,ACORDO")
    for more in (b"", b"16001,456"):
        page = upload(b"code,parent_code\n16003,385\n16004,385\n" + more)
        assert "left out: 16003, 16004" in page
        assert "has all of this" not in page
    assert configuring.in_force("codigos").version == 1


def test_a_day_that_staff_close_moves_the_next_deadline(court, legal):
    entry = {
        "description": "Feriado local",
        "first_date": "2027-03-02",
        "last_date": "2027-03-02",
        "court": "8.26",
    }
    for fault in ({"court": "TJSP"}, {"last_date": "2027-03-01"}):
        legal.post(f"{URL}courtperiod/add/", {**entry, **fault})
    assert not CourtPeriod.objects.exists()
    legal.post(f"{URL}courtperiod/add/", entry)
    assert str(court.treat().sentence.deadline_date) == "2027-03-16"


def test_a_refused_body_shows_its_accents(court, legal):
    court.post(court.event("Sentença de extinção, em C:\\u00e7 <b>", at="ontem"))
    page = legal.get(f"{URL}delivery/{Delivery.objects.get().pk}/change/").text
    assert r"Sentença de extinção, em C:\\u00e7 &lt;b&gt;" in page
