from itertools import permutations

import pytest

from cjur import selectors
from cjur.models import Review, Sentence
from slc.kernel.alerts import services as alerting
from slc.kernel.audit import trail
from slc.kernel.errors import Conflict
from tests.cjur.court import CNJ, DENIED, GRANTED, LABOUR_CNJ, LATER, STAGES, stages
from tests.fixtures.kernel import alerts

# As text, these sort the other way round.
IN_TIME_ORDER = [
    (GRANTED, "2027-03-02T01:00:00+02:00"),
    (DENIED, "2027-03-01T23:30:00Z"),
    ("Homologada a transação", "2027-03-01T19:45:00-04:00"),
]


@pytest.mark.parametrize("arrivals", list(permutations(IN_TIME_ORDER)))
def test_the_latest_sentence_prevails_in_any_order_and_time_zone(court, api, arrivals):
    for text, at in arrivals:
        court.treat(text, at=at)
    process = api.get(f"/api/v1/cjur/processos/{CNJ}/").json()
    assert process["sentenca"]["tipo"] == "ACORDO"
    assert [sentence["tipo"] for sentence in process["sentencas"]] == ["ACORDO", "IMPROCEDENTE", "PROCEDENTE"]


@pytest.mark.parametrize("order", [1, -1])
def test_a_tie_does_not_depend_on_the_order_of_arrival(court, order):
    for event in [court.event(GRANTED), court.event(DENIED)][::order]:
        court.post(event)
        court.work()
    assert selectors.prevailing_sentence(CNJ).outcome == "IMPROCEDENTE"


def test_an_older_sentence_that_comes_late_is_notified_as_not_prevailing(court):
    court.treat(DENIED, at=LATER)
    late = court.treat(GRANTED)
    assert (late.result["prevalece"], stages(late)) == (False, STAGES)


def test_a_time_with_no_offset_is_of_sao_paulo(court):
    assert court.treat(at="2027-03-01T23:30:00").result["ocorrida_em"] == "2027-03-01T23:30:00-03:00"


def test_what_is_no_sentence_has_only_its_classification(court):
    row = court.treat("Conclusos para sentença")
    assert [(effect.stage, effect.status) for effect in row.effects.all()] == [
        ("classificacao", "nao_sentenca")
    ]
    assert not Sentence.objects.exists() and not alerting.open_alerts().exists()


def test_sentences_with_no_number_are_valid_and_unrelated(court, hub):
    for _ in range(2):
        assert stages(court.treat(cnj=None, movimentacao_id="same")) == STAGES
    assert {effect["cnj"] for effect in hub.effects()} == {None}
    assert not Review.objects.exists()


@pytest.mark.parametrize(
    ("movement", "doubt"),
    [
        ({"text": "Sentença proferida"}, "resultado_nao_informado"),
        ({"text": DENIED, "code": 219}, "codigo_e_texto_divergem"),
        ({"cnj": CNJ.replace("-31", "-32")}, "cnj_invalido"),
    ],
)
def test_a_doubtful_sentence_is_notified_and_listed_for_review(court, actor, clock, movement, doubt):
    row = court.treat(**movement)
    assert [review.doubts for review in selectors.open_reviews()] == [[doubt]] == [row.result["duvidas"]]
    assert row.effects.get(stage="aviso").result["em_revisao"]
    standing = alerting.open_alerts()
    assert {(alert.type, alert.role) for alert in standing} == {
        ("cjur.sentence", "legal"),
        ("cjur.review", "legal"),
    }
    alerting.acknowledge(standing, actor=actor("legal"), now=clock.now)
    assert not alerting.open_alerts().exists()


def test_a_labour_sentence_goes_to_its_team_with_its_own_term(court):
    sentence = court.treat(cnj=LABOUR_CNJ).sentence
    assert (sentence.assignee, str(sentence.deadline_date)) == ("trabalhista", "2027-03-11")


def test_overruling_leaves_a_trace_and_sends_a_new_revision(court, hub, decide):
    row = decide(court.treat("Sentença proferida"), "IMPROCEDENTE")
    assert (row.state, row.sentence.outcome, row.sentence.origin) == ("concluido", "IMPROCEDENTE", "revisao")
    assert row.review.closed_by == "user:legal"
    sent = [(effect["etapa"], effect["resultado"]["revisao"]) for effect in hub.effects()]
    assert sent == [(stage, revision) for revision in (1, 2) for stage in STAGES]
    entry = trail.history(row).get(action="processing.overruled")
    assert entry.data == {"before": "OUTRA", "after": "IMPROCEDENTE", "note": "Conferido nos autos"}


def test_confirming_closes_the_item_and_sends_nothing(court, decide):
    row = decide(court.treat(DENIED, code=219), "PROCEDENTE")
    assert stages(row) == STAGES and not selectors.open_reviews().exists()


def test_withdrawing_a_sentence_cancels_its_stages_and_the_earlier_one_prevails(court, decide):
    court.treat(GRANTED)
    row = decide(court.treat(DENIED, at=LATER), "NAO_SENTENCA")
    assert [effect.status for effect in row.effects.filter(revision=2)] == ["nao_sentenca"] + [
        "cancelado"
    ] * 3
    assert selectors.prevailing_sentence(CNJ).outcome == "PROCEDENTE"


def test_staff_can_make_a_missed_sentence_of_any_movement(court, decide):
    row = decide(court.treat("Ver documento"), "ACORDO")
    assert stages(row) == ["classificacao", *STAGES] and len(alerts("cjur.sentence")) == 1


def test_an_unclassified_event_cannot_be_reviewed(court, decide):
    with pytest.raises(Conflict):
        decide(court.take(), "ACORDO")
