"""A ruling given in advance ends the case only if its condition is met."""

import pytest

from cjur.classification.by_text import read_text

RULINGS = {
    "julgo extinta a execução pelo pagamento": "EXTINCAO_COM_MERITO",
    "homologo desde já a desistência da ação": "EXTINCAO_SEM_MERITO",
    "desde logo homologo o acordo": "ACORDO",
}


@pytest.mark.parametrize(
    "layout",
    [
        "Se nada for requerido, {}.",
        "Se a ré concordar, {}.",
        "Caso concorde a ré, {}.",
        "Em caso de anuência, {}.",
        "Caso o autor não emende a inicial, {}.",
        "Caso haja depósito {}.",
        "Diga o credor. Caso contrário, {}.",
        "Em caso de pagamento, {}.",
        "No caso de não cumprimento, {}.",
        "Desde que recolhidas as custas, {}.",
        "Quando quitado o débito, {}.",
        "Assim que comprovado o depósito, {}.",
        "Intime-se o credor. No silêncio, {}.",
        "1. Diga a ré em 5 dias. 2. Decorrido o prazo sem manifestação, {}.",
        "Aguarde-se por 30 dias; findo esse prazo, {}.",
        "Concedo o prazo de 10 dias. Nada sendo requerido, {}.",
        "Manifeste-se a ré. Havendo concordância, {}.",
    ],
)
def test_a_ruling_that_waits_on_a_condition_is_left_for_a_person(layout):
    readings = {read_text(layout.format(ruling)) for ruling in RULINGS}
    assert [(one.is_sentence, one.unstated, one.rule) for one in readings] == [
        (False, True, "dispositivo.condicional")
    ]


@pytest.mark.parametrize(
    "layout",
    [
        "Decorrido o prazo sem manifestação, {}.",
        "No silêncio do credor, {}.",
        "Havendo concordância da ré, {}.",
        "Se a ré nada opôs, {}.",
        "Se for mulher a parte, nada muda. Assim, {}.",
        "Quando citada, a ré nada opôs, pelo que {}.",
        "Na hipótese dos autos, {}.",
        "Caso de extinção, pelo que {}.",
        'O despacho de fls. 9 dizia "diga a ré em 5 dias". Decorrido o prazo, {}.',
        "Intime-se o perito do cancelamento. No mais, {}.",
        "Defiro o levantamento. Intimem-se. Comprovado o depósito, {}.",
        "Ante o exposto, {}. Se nada for requerido, arquivem-se.",
    ],
)
def test_the_same_words_may_tell_what_has_happened(layout):
    assert {ruling: read_text(layout.format(ruling)).outcome for ruling in RULINGS} == RULINGS


def test_one_ruling_given_outright_makes_a_sentence():
    text = "Homologo o acordo. Aguarde-se o pagamento. Cumprido o acordo, julgo extinta a execução."
    assert read_text(text).outcome == "ACORDO"


@pytest.mark.parametrize("condition", ["Em caso de inércia", "Se nada for requerido", "Caso a ré silencie"])
def test_a_ruling_in_advance_does_not_change_the_result(condition):
    text = f"Homologo a desistência da ação. {condition}, julgo improcedente o pedido."
    assert read_text(text).outcome == "EXTINCAO_SEM_MERITO"


@pytest.mark.parametrize(
    "text",
    [
        "Caso o autor não emende a inicial, o processo será extinto sem resolução do mérito.",
        "Caso não haja pagamento, defiro desde já a penhora.",
        "Em caso de inércia, voltem conclusos para extinção, nos termos do art. 485, III.",
        "Em caso de descumprimento, condeno a ré a pagar multa.",
        "Caso contrário, segue sentença.",
    ],
)
def test_a_warning_alerts_nobody(text):
    assert not read_text(text).alerts


def test_a_headnotes_condition_states_the_law():
    reading = read_text("Julga-se improcedente o pedido se o autor não prova o fato constitutivo.")
    assert (reading.is_sentence, reading.unstated) == (False, True)
