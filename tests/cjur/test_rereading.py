"""A sentence that older rules missed reaches the legal team once the rules are better."""

import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from cjur import configuring, rereading, retention, selectors
from cjur.models import Effect, Processing
from slc.kernel.access.actors import SYSTEM
from slc.kernel.audit import trail
from tests.cjur.court import CNJ, DENIED, DOUBTFUL, GAZETTE, GRANTED, LATER, OTHER_CNJ, STAGES, fresh
from tests.fixtures.kernel import alerts

URL = "/admin/cjur/processing/"


def reread(*arguments):
    output = StringIO()
    call_command("cjur_reread", *arguments, stdout=output)
    return output.getvalue()


def listed():
    return {review.processing.event_id: review.doubts for review in selectors.open_reviews()}


def test_a_new_title_finds_the_sentence_that_came_before_it(court, hub, clock, decide):
    missed, _ = court.treat("Pleito acolhido em favor de Fulano"), court.treat("Conclusos")
    assert "frases.1: 0. Sent to review: 0." in reread()
    phrases = {"regras": [{"comeca_com": "Pleito acolhido", "tipo": "PROCEDENTE"}]}
    acting = {"actor": SYSTEM, "now": clock.now}
    configuring.publish(configuring.draft("frases", phrases, **acting), **acting)

    printed = reread()
    assert printed.startswith("e1: PROCEDENTE by frase.1 (releitura)\n")
    assert printed.endswith("frases.2: 2. Sent to review: 1. Text already erased: 0.\n")
    assert listed() == {"e1": ["releitura"]} and len(alerts("cjur.review")) == 1
    entry = trail.history(missed).last()
    assert (entry.action, entry.data["tipo"]) == ("processing.sent_to_review", "PROCEDENTE")
    assert "Fulano" not in printed + json.dumps(entry.data)
    court.work()
    assert fresh(missed).result == missed.result and len(hub.effects()) == 2

    decide(missed, "PROCEDENTE")
    assert [effect["etapa"] for effect in hub.effects()[2:]] == STAGES
    assert selectors.prevailing_sentence(CNJ).processing == missed and not listed()


@pytest.mark.parametrize(
    ("text", "doubts"),
    [
        (GRANTED, ["releitura"]),
        (DOUBTFUL, ["releitura", "resultado_nao_informado"]),
        ("Sentença proferida", ["releitura", "resultado_nao_informado"]),
        (GAZETTE, ["publicacao_sem_sentenca"]),
    ],
)
def test_whatever_would_alert_today_is_listed_once(court, api, text, doubts):
    row = court.miss(text, movimentacao_id="same")
    court.miss(text, movimentacao_id="same")
    reread(), reread()
    assert listed() == {"e1": doubts} and len(alerts("cjur.review")) == 1
    assert api.get(f"/api/v1/cjur/processamentos/{row.pk}/").json()["revisao"]["duvidas"] == doubts


def test_a_doubt_that_older_rules_listed_is_not_listed_again(court, monkeypatch):
    with monkeypatch.context() as older:
        older.setattr("cjur.policy.TEXT_RULES_VERSION", 1)
        court.treat(DOUBTFUL, movimentacao_id="same"), court.treat(DOUBTFUL, movimentacao_id="same")
    assert ": 1. Sent to review: 0." in reread()
    assert listed() == {"e1": ["resultado_nao_informado"]}


def test_a_dry_run_prints_the_misses_and_lists_none(court):
    court.miss()
    printed = reread("--dry-run")
    assert "e1: PROCEDENTE" in printed and "Would be sent to review: 1." in printed
    assert not listed() and not alerts("cjur.review")


@pytest.mark.parametrize("listed_first", [False, True])
def test_what_staff_confirmed_is_not_put_to_them_again(court, decide, listed_first):
    first = court.miss(movimentacao_id="same")
    court.miss(movimentacao_id="same")
    if listed_first:
        reread()
    decide(first, "NAO_SENTENCA")
    assert "Sent to review: 0." in reread()


def test_a_capture_keeps_the_staffs_outcome_after_the_one_they_saw_is_erased(court, decide):
    first = decide(court.treat(movimentacao_id="same"), "NAO_SENTENCA")
    court.miss(movimentacao_id="same")
    Processing.objects.filter(pk=first.pk).update(body=None)
    assert "Sent to review: 0." in reread()


@pytest.mark.parametrize(
    ("missed", "known"),
    [
        ({"text": GAZETTE}, {}),
        ({}, {"text": GAZETTE, "code": 219}),
        ({"movimentacao_id": "same"}, {"movimentacao_id": "same"}),
    ],
    ids=["its sentence", "its publication", "another capture"],
)
def test_a_ruling_that_was_notified_another_way_is_not_listed(court, missed, known):
    court.miss(**missed), court.treat(**known)
    assert "Sent to review: 0." in reread()


def test_another_sentence_of_the_process_hides_no_miss(court):
    court.treat(DENIED), court.miss(GRANTED, at=LATER)
    reread()
    assert listed() == {"e2": ["releitura"]}


def test_a_missed_sentence_and_its_missed_publication_notify_once(court, decide):
    _, sentence = court.miss(GAZETTE, at=LATER), court.miss()
    reread()
    assert listed() == {"e1": ["publicacao_sem_sentenca"], "e2": ["releitura"]}
    decide(sentence, "PROCEDENTE")
    assert not listed() and Effect.objects.filter(stage="aviso").count() == 1


def test_a_missed_doubt_takes_the_place_of_its_publication_on_the_list(court):
    court.miss(DOUBTFUL), court.treat("Publicado Sentença", at=LATER)
    assert list(listed()) == ["e2"]
    reread()
    assert list(listed()) == ["e1"]


def test_an_erased_text_is_counted_and_a_listed_one_is_spared(court, clock):
    court.miss()
    clock.advance(days=91)
    retention.erase_bodies(now=clock.now)
    kept = court.miss(cnj=OTHER_CNJ)
    assert reread().endswith(": 1. Sent to review: 1. Text already erased: 1.\n")
    clock.advance(days=91)
    retention.erase_bodies(now=clock.now)
    assert selectors.movement_text(fresh(kept)) == GRANTED


def test_events_that_are_not_classified_movements_are_left_alone(court):
    court.post({**court.event(), "tipo": "processo.arquivado"})
    court.work()
    court.take()
    assert reread().endswith(": 0. Sent to review: 0. Text already erased: 0.\n")


def test_days_limit_the_reading_to_recent_events(court, clock):
    court.miss()
    clock.advance(days=31)
    court.miss(cnj=None)
    reread("--days", "30")
    assert list(listed()) == ["e2"]
    for days in ("0", "-1", "9" * 12):
        with pytest.raises(CommandError, match="--days is from 1"):
            reread("--days", days)


def _select(legal, *rows):
    chosen = {"action": "reread", "_selected_action": [row.pk for row in rows], "shown": f"{len(rows)}:None"}
    return legal.post(URL, chosen, follow=True).text


def test_the_legal_team_reads_a_selection_again(court, legal):
    rows = [court.miss(), court.miss("Conclusos"), court.treat(cnj=OTHER_CNJ)]
    court.miss(DENIED)
    offered = ["do/reread/" in legal.get(f"{URL}{row.pk}/change/").text for row in rows]
    assert offered == [True, True, False]
    assert "Read again: 2. Sent to review: 1. Text already erased: 0." in _select(legal, *rows)
    assert list(listed()) == ["e1"] and trail.history(rows[0]).last().actor != SYSTEM.name


@pytest.mark.parametrize(("limit", "value"), [("MAX_EVENTS", 1), ("MAX_BYTES", 400)])
def test_a_selection_past_a_limit_is_refused_whole(court, legal, monkeypatch, limit, value):
    monkeypatch.setattr(rereading, limit, value)
    rows = [court.miss(), court.miss(DENIED)]
    assert "Select fewer" in _select(legal, *rows) and not listed()
    assert "Sent to review: 1." in _select(legal, rows[0])
