"""A feed may send a movement's national name for its text, alone or below its headings."""

import pytest

from cjur.classification.by_text import read_text
from cjur.classification.classifier import Phrases, classify
from cjur.classification.codes import NATIONAL_TABLE


@pytest.fixture
def movements(reference_rows):
    return {int(row["code"]): row for row in reference_rows("tpu_movimentos.csv")}


def _names(movements, code):
    path = []
    while code in movements:
        path.insert(0, movements[code]["name"])
        code = int(movements[code]["parent_code"] or 0)
    return [" - ".join(path[start:]) for start in range(len(path))]


def test_no_other_act_in_force_is_made_a_sentence_by_its_own_name(movements):
    acts = [code for code in NATIONAL_TABLE.outros_atos if movements[code]["active"] == "true"]
    named = [(code, name) for code in acts for name in _names(movements, code)]
    assert len(named) > 1_500
    assert [
        (code, name)
        for code, name in named
        if classify(name, code, table=NATIONAL_TABLE, phrases=Phrases()).is_sentence
    ] == []


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("Homologação de Acordo ou Transação", "titulo.so_o_assunto"),
        ("Homologação de Acordo ou Transação em 12/03/2026", "titulo.so_o_assunto"),
        ("Decisão - Homologação de Acordo ou Transação (15238) - Suspendo o feito.", "titulo.so_o_assunto"),
        ("Homologação - Desistência de pedido", "titulo.decisao_parcial"),
        ("Homologo a desistência de um dos pedidos.", "dispositivo.decisao_parcial"),
        ("Homologo a desistência de parte dos pedidos.", "dispositivo.decisao_parcial"),
    ],
)
def test_a_decision_that_is_named_like_a_sentence_is_left_for_a_person(text, rule):
    reading = read_text(text)
    assert (reading.is_sentence, reading.goes_to_review, reading.rule) == (False, True, rule)


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        ("Homologação de Transação", "ACORDO"),
        ("Sentença - Homologação de Acordo ou Transação", "ACORDO"),
        ("Homologação de Acordo ou Transação - Extinto o processo", "ACORDO"),
        ("Homologação de Acordo ou Transação - Vistos. Homologo o acordo.", "ACORDO"),
        ("Homologação de Acordo ou Transação - As partes transigiram. Homologo o acordo.", "ACORDO"),
        ("Homologo a desistência de pedido e julgo extinto o processo.", "EXTINCAO_SEM_MERITO"),
        ("Homologo a remissão, como forma de exclusão do processo.", "OUTRA"),
        ("Homologo a remissão, com suspensão do processo.", "NAO_SENTENCA"),
        ("Concedida a remissão suspensiva", "NAO_SENTENCA"),
    ],
)
def test_the_words_around_such_a_name_say_whether_the_case_has_ended(text, outcome):
    assert read_text(text).outcome == outcome
