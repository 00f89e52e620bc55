"""A ruling in a sentence's words may be a higher court's, another case's, or on a part of this one."""

import pytest

from cjur.classification.by_text import read_text

RULING = "julgo improcedente o pedido"


@pytest.mark.parametrize(
    ("layout", "rule"),
    [
        ("Acompanho o eminente Relator e {}.", "recurso_nao_julgado"),
        ("Peço vênia à divergência. A prova é fraca, e {}.", "recurso_nao_julgado"),
        ("Pelo meu voto, {}.", "recurso_nao_julgado"),
        ("Na linha desta Câmara, {}.", "recurso_nao_julgado"),
        ("Conheço do recurso de revista e {}.", "recurso_nao_julgado"),
        ("Sem razão o banco, {} da apelante.", "recurso_nao_julgado"),
        ("Ante o exposto, {} desta ação rescisória.", "recurso_nao_julgado"),
        ("Não há prova, e {}. Recurso ordinário provido.", "recurso_nao_julgado"),
        ("Não há prova, e {}. [NOME], Relatora.", "recurso_nao_julgado"),
        ('Os réus lembram como terminou a outra disputa: "{}". Não trouxeram cópia.', "entre_aspas"),
        ('Reporto-me ao dispositivo de fls. 9 ("{}").', "entre_aspas"),
    ],
)
def test_a_ruling_that_may_be_anothers_is_left_for_a_person(layout, rule):
    reading = read_text(layout.format(RULING))
    assert (reading.is_sentence, reading.unstated, reading.rule) == (False, True, f"dispositivo.{rule}")


@pytest.mark.parametrize(
    "layout",
    [
        "Precedentes desta Corte. Ante o exposto, {}.",
        "É a orientação desta Turma (AgInt no REsp 1, julgado em 2020). Logo, {}.",
        'Vistos. Lê-se no julgado "pelo meu voto, a cláusula vale". Assim, {}.',
        "A obra foi aprovada pela maioria dos condôminos, e {}.",
        "Ante o exposto, {} desta ação rescisória de contrato.",
        "Ante o exposto, {}. Comunique-se ao Des. Relator.",
        "Ante o exposto, {} contra Alfa Ltda. Em caso de recurso, o recorrente pagará o preparo.",
        'Em seguida foi dito pela juíza: "{}".',
        '"{}"',
    ],
)
def test_a_judge_may_use_those_words_too(layout):
    assert read_text(layout.format(RULING)).outcome == "IMPROCEDENTE"


@pytest.mark.parametrize(
    "text",
    [
        "Decretada a falência da ré em outro juízo",
        "Denegada a ordem no habeas corpus impetrado perante o TJ",
        "Prescrição reconhecida no acórdão recorrido",
        "Extingo a execução somente quanto à primeira certidão.",
        "Extingo sem resolução do mérito unicamente o pedido de multa.",
        "Homologo a renúncia e firmo a competência deste Juizado.",
        "Homologo a desistência. Cite-se o outro réu.",
    ],
)
def test_so_is_one_given_elsewhere_or_after_which_the_case_goes_on(text):
    reading = read_text(text)
    assert not reading.is_sentence and reading.unstated
