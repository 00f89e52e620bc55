"""Publications that were taken for copies of a sentence which staff then overruled."""

import random

import pytest

from cjur import selectors
from slc.kernel.alerts import services as alerting
from slc.kernel.audit.models import Entry
from tests.cjur.court import CNJ, DENIED, GAZETTE, GRANTED, LATER, OTHER_CNJ, STAGES, fresh, stages
from tests.fixtures.kernel import alerts

UNSTATED = "Sentença proferida"


def listed():
    """The events on the review list, each of which must have its alert standing."""
    reviews = list(selectors.open_reviews())
    standing = alerting.open_alerts().filter(type="cjur.review")
    assert {alert.cause for alert in standing} == {str(review.processing_id) for review in reviews}
    return {review.processing.event_id: review.doubts for review in reviews}


@pytest.mark.parametrize("order", [1, -1], ids=["sentence first", "gazette first"])
@pytest.mark.parametrize(
    ("text", "outcome"), [(GRANTED, "NAO_SENTENCA"), (UNSTATED, "NAO_SENTENCA"), (UNSTATED, "IMPROCEDENTE")]
)
def test_a_publication_that_a_false_sentence_hid_goes_to_review(court, decide, order, text, outcome):
    movements = [{"text": text}, {"text": GAZETTE, "at": LATER}]
    docket, publication = [court.treat(**movement) for movement in movements[::order]][::order]
    assert publication.event_id not in listed()
    decide(docket, outcome)
    assert listed() == {publication.event_id: ["publicacao_sem_sentenca"]}
    assert Entry.objects.filter(action="processing.sent_to_review").count() == 1
    court.treat(GRANTED)
    assert listed() == {}


def test_a_publication_with_a_sentence_s_code_is_notified_once_staff_confirm_it(court, decide):
    docket, publication = court.treat(), court.treat(GAZETTE, code=219, at=LATER)
    decide(docket, "NAO_SENTENCA")
    assert listed() == {"e2": ["publicacao_sem_sentenca"]} and stages(publication) == ["classificacao"]
    for _ in range(2):
        decide(publication, "PROCEDENTE")
    assert stages(publication) == ["classificacao", *STAGES] and listed() == {}
    assert selectors.prevailing_sentence(CNJ).processing == publication


def test_confirming_the_repeat_of_a_standing_sentence_sends_nothing(court, decide):
    court.treat()
    assert stages(decide(court.treat(GAZETTE, code=219, at=LATER), "PROCEDENTE")) == ["classificacao"]


def test_the_second_capture_of_a_withdrawn_sentence_hides_no_publication(court, decide):
    first, _second = [court.treat(movimentacao_id="same") for _ in range(2)]
    decide(first, "NAO_SENTENCA")
    court.treat(GAZETTE, at=LATER)
    assert listed() == {"e3": ["publicacao_sem_sentenca"]}


def test_a_withdrawn_publication_does_not_come_back_as_its_second_capture(court, decide):
    first, _second = [court.treat(GAZETTE, code=219, movimentacao_id="same") for _ in range(2)]
    decide(first, "NAO_SENTENCA")
    assert listed() == {}


@pytest.mark.parametrize("other", [{}, {"text": DENIED}, {"cnj": OTHER_CNJ}], ids=str)
def test_a_publication_whose_sentence_still_stands_is_left_alone(court, decide, other):
    court.treat(), court.treat(GAZETTE, at=LATER)
    decide(court.treat(**other), "NAO_SENTENCA")
    assert listed() == {}


def test_a_publication_that_staff_settled_is_not_listed_again(court, decide):
    decide(court.treat(GAZETTE, at=LATER), "NAO_SENTENCA")
    decide(court.treat(), "NAO_SENTENCA")
    assert listed() == {}


@pytest.mark.parametrize("code", [None, 219])
@pytest.mark.parametrize("corrected_first", [True, False])
def test_the_copy_of_a_corrected_sentence_is_a_repeat(court, decide, code, corrected_first):
    docket = court.treat()
    if corrected_first:
        decide(docket, "PARCIALMENTE_PROCEDENTE")
    publication = court.treat(GAZETTE, code=code, at=LATER)
    decide(docket, "PARCIALMENTE_PROCEDENTE")
    assert stages(publication) == ["classificacao"] and listed() == {} and len(alerts("cjur.sentence")) == 2
    assert selectors.prevailing_sentence(CNJ) == fresh(docket).sentence


def test_a_sentence_does_not_rely_on_the_notice_of_a_publication_corrected_to_another_outcome(court, decide):
    decide(court.treat(GAZETTE, code=219, at=LATER), "IMPROCEDENTE")
    assert stages(court.treat()) == STAGES


@pytest.mark.parametrize("seed", range(20))
def test_whatever_follows_no_publication_is_left_with_neither_a_sentence_nor_a_review(court, decide, seed):
    chance, rows, unseen = random.Random(seed), [], set()
    for step in range(8):
        if step < 3 or chance.random() < 0.25:
            text, code = chance.choice([(GRANTED, None), (UNSTATED, None), (GAZETTE, None), (GAZETTE, 219)])
            rows.append(court.treat(text, code=code))
            unseen |= {rows[-1].event_id} if text == GAZETTE else set()
        else:
            row = decide(chance.choice(rows), chance.choice(["NAO_SENTENCA", "NAO_SENTENCA", "PROCEDENTE"]))
            unseen.discard(row.event_id)
        assert selectors.prevailing_sentence(CNJ) or unseen <= listed().keys()
