import pytest
from django.utils import translation

from slc.kernel.alerts.models import Alert
from slc.kernel.alerts.services import open_alerts
from tests.cjur.court import CNJ, DENIED, LATER, OTHER_CNJ


def told(code="cjur.sentence"):
    return sorted(alert.message for alert in open_alerts().filter(type=code))


@pytest.mark.parametrize(
    ("language", "cnj", "start"),
    [
        ("en", CNJ, f"Sentence in process {CNJ}: Ended without the merits."),
        ("en", None, "Sentence in process with no number: Ended without the merits."),
        ("pt-br", CNJ, f"Sentença no processo {CNJ}: Extinção sem resolução do mérito."),
        ("pt-br", None, "Sentença no processo sem número: Extinção sem resolução do mérito."),
    ],
)
def test_a_sentence_is_told_in_words(court, language, cnj, start):
    court.treat("Extinto o processo por desistência", cnj=cnj)
    with translation.override(language):
        [message] = told()
    assert message.startswith(start)


def test_a_failure_is_told_in_words(court, hub, settings):
    settings.SLC_CJUR_MAX_ATTEMPTS = 1
    hub.add_fault("down")
    court.treat()
    assert told("cjur.retries_exhausted") == [
        "Court event e1 failed and is no longer retried: The Hub is down, or its answer was lost."
    ]


@pytest.mark.parametrize(
    ("decisions", "standing"),
    [
        (["OUTRA"], [("OUTRA", "2027-03-08")]),
        (["ACORDO"], [("ACORDO", "2027-03-15")]),
        (["ACORDO", "IMPROCEDENTE"], [("IMPROCEDENTE", "2027-03-15")]),
        (["NAO_SENTENCA"], []),
        (["NAO_SENTENCA", "ACORDO"], [("ACORDO", "2027-03-15")]),
    ],
)
def test_only_the_outcome_that_stands_keeps_its_alert(court, decide, decisions, standing):
    row = court.treat("Sentença proferida")
    for outcome in decisions:
        decide(row, outcome)
    assert [(alert.data["outcome"], alert.data["deadline_date"]) for alert in open_alerts()] == standing
    ended = Alert.objects.filter(type="cjur.sentence", cleared_at__isnull=False)
    assert not ended.exclude(acknowledged_by="user:legal").exists()


def test_overruling_leaves_the_alerts_of_other_sentences(court, decide):
    row = court.treat()
    others = [court.treat(DENIED, at=LATER), court.treat(cnj=OTHER_CNJ)]
    # Its id starts with the digits of the overruled one's.
    Alert.objects.filter(data__processing=others[0].pk).update(cause=f"{row.pk}0:1")
    decide(row, "NAO_SENTENCA")
    assert {alert.data["processing"] for alert in open_alerts()} == {other.pk for other in others}
