"""CJUR may capture one movement again, under a new event id."""

import pytest

from cjur import selectors
from cjur.models import Processing
from tests.cjur.court import CNJ, DENIED, DOUBTFUL, GAZETTE, GRANTED, OTHER_CNJ, STAGES, stages
from tests.fixtures.kernel import alerts


@pytest.fixture
def capture(court):
    return lambda text=GRANTED, **movement: court.treat(text, **{"movimentacao_id": "same", **movement})


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        (GRANTED, "NAO_SENTENCA"),
        (GRANTED, "IMPROCEDENTE"),
        ("Sentença proferida", "ACORDO"),
        (DOUBTFUL, "IMPROCEDENTE"),
        (GAZETTE, "PROCEDENTE"),
    ],
)
def test_a_new_capture_keeps_what_staff_decided(capture, decide, text, outcome):
    first = decide(capture(text), outcome)
    told = len(alerts("cjur.sentence"))
    again = capture(text)
    assert (again.result["tipo"], again.result["origem"]) == (outcome, "revisao")
    assert stages(again) == ["classificacao"] and len(alerts("cjur.sentence")) == told
    assert selectors.prevailing_sentence(CNJ) == getattr(first, "sentence", None)
    assert not selectors.open_reviews().exists()


def test_the_last_decision_on_any_capture_holds(capture, decide):
    first = decide(capture(), "ACORDO")
    capture()
    decide(first, "IMPROCEDENTE")
    assert capture().result["tipo"] == "IMPROCEDENTE"


@pytest.mark.parametrize(
    "change",
    [
        {"text": DENIED},
        {"code": 219},
        {"movimentacao_id": "other"},
        {"at": "2027-03-02T09:00:00-03:00"},
        {"cnj": OTHER_CNJ},
    ],
    ids=lambda change: next(iter(change)),
)
def test_a_decision_covers_only_what_staff_saw(capture, decide, change):
    decide(capture(), "NAO_SENTENCA")
    assert stages(capture(**change)) == STAGES


def test_movements_with_no_process_number_are_never_taken_for_each_other(capture, decide):
    decide(capture(cnj=None), "NAO_SENTENCA")
    assert stages(capture(cnj=None)) == STAGES


def test_a_capture_whose_text_was_erased_decides_nothing(capture, decide):
    decide(capture(), "NAO_SENTENCA")
    Processing.objects.update(body=None)
    assert stages(capture()) == STAGES


@pytest.mark.parametrize("text", [DOUBTFUL, GAZETTE, "Sentença proferida"])
@pytest.mark.parametrize("confirmed", [False, True])
def test_a_doubt_is_listed_once(capture, decide, text, confirmed):
    first = capture(text)
    if confirmed:
        decide(first, first.result["tipo"])
    capture(text)
    assert [review.processing for review in selectors.open_reviews()] == ([] if confirmed else [first])
    assert len(alerts("cjur.review")) == 1


def test_a_doubt_in_other_words_is_listed_again(capture):
    capture(DOUBTFUL), capture("Acolho os embargos.")
    assert selectors.open_reviews().count() == 2
