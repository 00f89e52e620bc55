"""A result that no verb of ruling gives."""

import pytest

from cjur.classification.by_text import read_text


@pytest.mark.parametrize(
    "text",
    [
        "Diante desse quadro, procede a ação.",
        "A pretensão procede apenas em parte, quanto ao muro.",
        "Ouvidas as testemunhas, tenho por improcedentes todos os pleitos.",
        "Concluo pela procedência parcial da demanda.",
        "Por isso, ficam todos extintos sem resolução do mérito.",
        "Aplico ao adolescente, por sentença, a medida de advertência.",
        "Acolho em parte a pretensão, para afastar a tarifa.",
        "Acolho parcialmente o pedido, para restituir o prêmio. P.R.I.",
        "Findos os debates, foi proferida sentença: o réu fica absolvido.",
        "Audiência una realizada - Ausente o reclamante, determinado o arquivamento (art. 844 da CLT)",
        "Sentença. Não cabem embargos de declaração contra despacho. Procede a ação.",
        "Ação monitória sentenciada - Homologado o acordo",
    ],
)
def test_alone_it_calls_for_a_person(text):
    reading = read_text(text)
    assert not reading.is_sentence and reading.unstated


@pytest.mark.parametrize(
    "text",
    [
        "O autor sustenta que procede a ação.",
        "Se procede a ação, só a perícia dirá.",
        "A revelia não leva à procedência do pedido.",
        "Julgada procedente a ação, o réu apelou.",
        "Procede a reclamação do perito.",
        "Fica reformada a sentença, sendo a ação procedente em parte, com sucumbência recíproca.",
        "Averbe-se o divórcio decretado por sentença.",
        "A ausência importará arquivamento (art. 844 da CLT).",
        "Acolho o pedido e designo nova data.",
        "Acolho os pedidos de penhora.",
        "Classe alterada - Para: Homologação de transação extrajudicial",
        "Movimento excluído: Extinto o processo por desistência",
    ],
)
def test_argued_supposed_or_recalled_it_troubles_nobody(text):
    assert not read_text(text).alerts


@pytest.mark.parametrize("notice", ["Disponibilizado no DJEN", "Sentença registrada"])
def test_a_publication_that_names_only_a_title_tells_which_result_it_repeats(notice):
    reading = read_text(f"{notice} - Julgado improcedente o pedido")
    assert (reading.outcome, reading.echo) == ("NAO_SENTENCA", "IMPROCEDENTE")
