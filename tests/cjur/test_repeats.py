import random

import pytest

from cjur import selectors
from cjur.models import Effect
from slc.kernel.alerts import services as alerting
from tests.cjur.court import CNJ, DENIED, DOUBTFUL, GAZETTE, GRANTED, LATER, OTHER_CNJ, STAGES, fresh, stages
from tests.fixtures.kernel import alerts


def notices(hub):
    """What a consumer holds: the last notice of each event."""
    sent = [effect for effect in hub.effects() if effect["etapa"] == "aviso"]
    return {effect["evento_cjur_id"]: effect["estado"] for effect in sent}


def open_doubts():
    return [review.doubts for review in selectors.open_reviews()]


@pytest.mark.parametrize("order", [1, -1], ids=["sentence first", "gazette first"])
@pytest.mark.parametrize("code", [None, 92, 219], ids=lambda code: f"gazette code {code}")
def test_the_gazette_does_not_notify_twice(court, hub, order, code):
    for event in [court.event(GRANTED), court.event(GAZETTE, code=code, at=LATER)][::order]:
        court.post(event)
        court.work()
    assert [effect["etapa"] for effect in hub.effects()].count("aviso") == 1
    assert len(alerts("cjur.sentence")) == 1
    assert selectors.prevailing_sentence(CNJ).processing.event_id == "e1"
    assert not selectors.open_reviews().exists()
    assert not alerting.open_alerts().filter(type="cjur.review").exists()


@pytest.mark.parametrize("order", [1, -1], ids=["sentence first", "gazette first"])
def test_the_publication_of_a_sentence_with_no_stated_outcome_is_no_second_item(court, order):
    for event in [court.event("Sentença proferida"), court.event(GAZETTE, at=LATER)][::order]:
        court.post(event)
        court.work()
    assert open_doubts() == [["resultado_nao_informado"]]


def test_a_movement_captured_twice_notifies_once(court):
    first, second = (court.treat(movimentacao_id="same") for _ in range(2))
    assert (stages(first), stages(second), second.sentence.repeats) == (STAGES, ["classificacao"], "e1")


def test_a_second_sentence_of_the_same_outcome_is_notified(court):
    court.treat()
    assert stages(court.treat(at=LATER)) == STAGES


@pytest.mark.parametrize(
    "known",
    [{"text": DENIED}, {"cnj": OTHER_CNJ}, {"at": "2026-03-01T09:00:00Z"}],
    ids=["outcome", "process", "year"],
)
def test_a_publication_of_a_sentence_that_never_came_goes_to_review(court, known):
    court.treat(**known)
    assert court.treat(GAZETTE, at=LATER).review.doubts == ["publicacao_sem_sentenca"]


@pytest.mark.parametrize("code", [None, 92], ids=lambda code: f"gazette code {code}")
def test_a_bare_notice_is_listed_until_its_sentence_comes(court, code):
    court.treat("Publicado Sentença em 12/03/2024.", code=code, at=LATER)
    assert open_doubts() == [["publicacao_sem_sentenca"]]
    court.treat(DENIED)
    court.treat("Sentença registrada", code=code, at=LATER)
    assert open_doubts() == []
    assert len(alerts("cjur.sentence")) == 1


def test_a_publication_that_staff_made_a_sentence_is_not_notified_again(court, hub, decide):
    decide(court.treat(GAZETTE, at=LATER), "PROCEDENTE")
    docket = court.treat(GRANTED)
    assert notices(hub) == {"e1": "emitido"} and len(alerts("cjur.sentence")) == 1
    assert selectors.prevailing_sentence(CNJ).processing == docket


def test_a_corrected_publication_is_still_a_publication(court, decide):
    decide(court.treat(GAZETTE, code=219, at=LATER), "IMPROCEDENTE")
    assert stages(court.treat(DENIED)) == ["classificacao"]


def test_a_movement_captured_twice_and_overruled_twice_notifies_once(court, hub, decide):
    for row in [court.treat("Rejeito os embargos.", movimentacao_id="same") for _ in range(2)]:
        decide(row, "IMPROCEDENTE")
    assert notices(hub) == {"e1": "emitido"}


@pytest.fixture
def replaced(court):
    """A publication that was notified, and the sentence that came later and took its place."""
    return court.treat(GAZETTE, code=219, at=LATER), court.treat(GRANTED)


@pytest.mark.parametrize(("outcome", "status"), [("NAO_SENTENCA", "cancelado"), ("IMPROCEDENTE", "emitido")])
def test_a_sentence_is_notified_once_the_notice_it_relied_on_changes(replaced, hub, decide, outcome, status):
    publication, docket = replaced
    classified = {name: docket.result[name] for name in ("tipo", "origem", "regra", "versao_regra")}
    decide(publication, outcome)
    assert notices(hub) == {publication.event_id: status, docket.event_id: "emitido"}
    assert classified.items() <= fresh(docket).result.items() and "repete" not in fresh(docket).result


def test_a_withdrawn_sentence_gives_its_place_back_to_the_notified_publication(replaced, hub, decide):
    publication, docket = replaced
    decide(docket, "NAO_SENTENCA")
    assert selectors.prevailing_sentence(CNJ).processing == publication
    decide(publication, "NAO_SENTENCA")
    assert notices(hub) == {"e1": "cancelado"} and selectors.prevailing_sentence(CNJ) is None


def test_a_corrected_sentence_has_its_own_notice_and_frees_the_publication(replaced, hub, decide):
    publication, docket = replaced
    decide(docket, "IMPROCEDENTE")
    assert selectors.prevailing_sentence(CNJ).processing == docket
    decide(publication, "NAO_SENTENCA")
    assert notices(hub) == {"e1": "cancelado", "e2": "emitido"}
    assert docket.effects.filter(stage="aviso").count() == 1


def test_a_withdrawn_sentence_does_not_come_back_as_its_second_capture(court, decide):
    first, _second = [court.treat(movimentacao_id="same") for _ in range(2)]
    decide(first, "NAO_SENTENCA")
    assert selectors.prevailing_sentence(CNJ) is None


ITS_COPY = f"Remetido ao DJE - Teor do ato: {DOUBTFUL}"


@pytest.mark.parametrize("order", [1, -1], ids=["ruling first", "gazette first"])
@pytest.mark.parametrize("code", [None, 92], ids=lambda code: f"gazette code {code}")
@pytest.mark.parametrize(("ruling", "doubts"), [(DOUBTFUL, [["resultado_nao_informado"]]), (DENIED, [])])
def test_the_copy_of_a_doubtful_ruling_is_no_second_item(court, order, code, ruling, doubts):
    for event in [court.event(ruling), court.event(ITS_COPY, code=code, at=LATER)][::order]:
        court.post(event)
        court.work()
    assert open_doubts() == doubts
    assert alerting.open_alerts().filter(type="cjur.review").count() == len(doubts)


def test_a_ruling_that_staff_settled_does_not_come_back_with_its_copy(court, decide):
    decide(court.treat(DOUBTFUL), "NAO_SENTENCA")
    court.treat(ITS_COPY, at=LATER)
    assert open_doubts() == []


@pytest.mark.parametrize("order", [1, -1], ids=["other first", "gazette first"])
@pytest.mark.parametrize(
    ("other", "copy"),
    [
        ({"text": "Conclusos"}, {}),
        ({"cnj": OTHER_CNJ}, {}),
        ({"at": "2026-03-01T09:00:00Z"}, {}),
        ({"cnj": None}, {"cnj": None}),
        ({}, {"text": GAZETTE}),
    ],
    ids=["no ruling", "process", "year", "no number", "a plain sentence"],
)
def test_another_doubt_hides_no_publication(court, order, other, copy):
    for movement in [{"text": DOUBTFUL, **other}, {"text": ITS_COPY, **copy}][::order]:
        court.treat(**movement)
    assert open_doubts().count(["publicacao_sem_sentenca"]) == 1


def test_a_coded_copy_of_a_doubtful_ruling_is_a_plain_repeat(court):
    court.treat(DENIED)
    assert stages(court.treat(ITS_COPY, code=220, at=LATER)) == ["classificacao"] and open_doubts() == []


MOVEMENTS = [
    {"text": GRANTED, "movimentacao_id": "same"},
    {"text": DOUBTFUL, "movimentacao_id": "other"},
    {"text": GAZETTE, "at": LATER},
    {"text": GAZETTE, "at": LATER, "code": 219},
]


@pytest.mark.parametrize("seed", range(20))
def test_whatever_follows_each_standing_sentence_has_a_notice(court, replaced, decide, seed):
    chance, rows = random.Random(seed), list(replaced)
    for _ in range(8):
        if chance.random() < 0.35:
            rows.append(court.treat(**chance.choice(MOVEMENTS)))
        else:
            decide(chance.choice(rows), chance.choice(["NAO_SENTENCA", "PROCEDENTE", "IMPROCEDENTE"]))
        sent = Effect.objects.filter(stage="aviso").select_related("processing")
        held = {effect.processing.event_id: effect.result.get("tipo") for effect in sent}
        sentences = {row.processing.event_id: row for row in selectors.sentences()}
        assert all(sentences[event].outcome == kind for event, kind in held.items() if kind)
        for event, sentence in sentences.items():
            copies = [other for other, row in sentences.items() if row.repeats == event]
            assert sentence.repeats or sentence.outcome in map(held.get, [event, *copies])
