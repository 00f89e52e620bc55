"""A ruling in none of the usual verbs still reaches a person, and an order in the same form does not."""

import pytest

from cjur.classification.by_text import read_text


@pytest.mark.parametrize(
    "text",
    [
        "Fica indeferida a petição inicial.",
        "Não havendo emenda, fica desde já indeferida a inicial.",
        "Fica, assim, extinta a execução.",
        "Fica a execução extinta pelo pagamento.",
        "Fica denegada a segurança.",
        "Ficam rejeitados os embargos à execução.",
        "Ficam rejeitados os pedidos.",
        "Ficam acolhidos em parte os pedidos.",
        "Resta homologado o acordo.",
        "Considero extinta a execução.",
        "Ordeno a extinção do processo.",
        "Proclamo a prescrição.",
        "Reconheço a extinção da execução pelo pagamento.",
        "Indefiro desde já a inicial.",
        "Determino desde já o cancelamento da distribuição (art. 290 do CPC).",
        "Determino o cancelamento da distribuição, por falta de preparo.",
        "Não recolhidas as custas, cancele-se a distribuição.",
    ],
)
def test_a_roundabout_ruling_is_left_for_a_person(text):
    reading = read_text(text)
    assert (reading.is_sentence, reading.unstated, reading.rule) == (False, True, "dispositivo.nao_lido")
    assert read_text(f"Remetido ao DJE - Teor do ato: {text}").echo == "NAO_SENTENCA"


@pytest.mark.parametrize(
    "text",
    [
        "Fica reconhecida a prescrição das parcelas anteriores ao quinquênio.",
        "Fica concedida a ordem de bloqueio.",
        "Fica desde já indeferido o pedido de dilação.",
        "Fica rejeitada a preliminar de prescrição.",
        "Fica acolhido o pedido.",
        "Ficam rejeitados os pedidos de fls. 30.",
        "Ficam rejeitados os pedidos, que são de penhora.",
        "Resta homologado o cálculo.",
        "Não fica extinta a execução.",
        "A ré sustenta que fica extinta a execução.",
        "Fica o autor advertido de que será extinto o processo.",
        "Determino desde já a penhora, sob pena de extinção do feito.",
        "Ordeno a citação.",
        "Recolha as custas, sob pena de cancelamento da distribuição.",
        "Cancele-se a distribuição, feita em duplicidade.",
    ],
)
def test_an_order_in_the_same_form_alerts_nobody(text):
    assert not read_text(text).alerts
