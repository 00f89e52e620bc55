"""A docket line may tell of a sentence in prose. None that does may pass unseen."""

import pytest

from cjur.classification.by_text import read_text

TOLD = {
    "homologando o acordo": "ACORDO",
    "homologando a desistência": "EXTINCAO_SEM_MERITO",
    "extinguindo o feito sem resolução do mérito": "EXTINCAO_SEM_MERITO",
    "indeferindo a inicial": "EXTINCAO_SEM_MERITO",
    "reconhecendo a prescrição": "EXTINCAO_COM_MERITO",
    "concedendo em parte a segurança": "PARCIALMENTE_PROCEDENTE",
    "denegando a segurança": "IMPROCEDENTE",
    "rejeitando os pedidos": "IMPROCEDENTE",
    "absolvendo o acusado": "OUTRA",
}


@pytest.mark.parametrize(
    "opening", ["Sentença ", "Sentença: ", "Proferida sentença ", "Sentença prolatada nos autos, "]
)
def test_a_gerund_tells_what_the_sentence_does(opening):
    assert {told: read_text(opening + told).outcome for told in TOLD} == TOLD


@pytest.mark.parametrize(
    "layout",
    [
        "Sentença {}. Apela a autora.",
        "Sentença {}, mantida pelo Tribunal",
        "Sentença {} às fls. 40",
        "Juntada de sentença {}",
        "Petição requerendo sentença {}",
    ],
)
def test_not_where_the_sentence_is_old_or_only_asked_for(layout):
    assert [told for told in TOLD if read_text(layout.format(told)).is_sentence] == []


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        ("Sentença pela improcedência", "IMPROCEDENTE"),
        ("Processo julgado procedente em parte", "PARCIALMENTE_PROCEDENTE"),
        ("Lide julgada procedente", "PROCEDENTE"),
        ("Sentença proferida nos autos", "OUTRA"),
        ("Emitida sentença", "OUTRA"),
        ("Autos sentenciados", "OUTRA"),
        ("Reconhecida a extinção da execução pelo pagamento", "EXTINCAO_COM_MERITO"),
    ],
)
def test_plain_titles_are_sentences(text, outcome):
    assert read_text(text).outcome == outcome


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("Proferida sentença que julgou procedente o pedido", "nao_lido"),
        ("Proferida sentença condenando a ré ao pagamento de R$ 500,00", "nao_lido"),
        ("Proferida sentença contra o Município. Interpor apelação.", "nao_lido"),
        ("Sentença prolatada pela juíza substituta", "nao_lido"),
        ("Sentença de despejo", "nao_lido"),
        ("Sentença determinando a devolução dos recursos", "nao_lido"),
        ("Sentença nº 123/2020", "nao_lido"),
        ("Saiu a sentença de procedência", "nao_lido"),
        ("Autos baixados com sentença", "nao_lido"),
        ("Decisão de procedência", "nao_lido"),
        ("Proferida decisão terminativa", "nao_lido"),
        ("Decisão homologatória de acordo", "nao_lido"),
        ("Processo julgado", "julgamento"),
        ("Proferido julgamento de mérito", "julgamento"),
        ("A ação foi julgada improcedente.", "no_passado"),
        ("Ação de indenização por danos morais julgada improcedente", "no_passado"),
        ("O pedido de indenização por danos morais foi julgado procedente em parte", "no_passado"),
        ("Embargos de terceiro extintos sem resolução do mérito", "no_passado"),
        ("Termo de acordo entre as partes homologado", "no_passado"),
        ("Petição inicial liminarmente indeferida", "no_passado"),
        ("Inicial rejeitada", "no_passado"),
        ("Rejeitada a petição inicial em 12/03/2026", "no_passado"),
        ("Pedidos do autor acolhidos em parte", "no_passado"),
        ("Pretensão prescrita", "no_passado"),
        ("Está prescrita a ação.", "no_passado"),
        ("Prescrição decretada", "no_passado"),
        ("Réu absolvido", "no_passado"),
        ("Réu condenado", "no_passado"),
        ("Condenada a ré ao pagamento de indenização", "no_passado"),
        ("Ré condenada a pagar R$ 500,00 e honorários", "no_passado"),
        ("Condenado o réu ao pagamento de multa", "no_passado"),
        ("Juiz extingue processo", "no_passado"),
        ("O processo foi extinto sem resolução do mérito.", "no_passado"),
        ("Acordo foi homologado em audiência", "no_passado"),
        ("O MM. Juiz homologou o acordo.", "no_passado"),
        ("Julgou-se improcedente a ação", "no_passado"),
        ("Feito sentenciado. Indefiro o desarquivamento.", "no_passado"),
        ("Processo sentenciado. Expeça-se a certidão.", "no_passado"),
        ("Sentença - Embargos da ré rejeitados", "embargos_sem_especie"),
        ("Sentença: não acolhidos os embargos", "embargos_sem_especie"),
    ],
)
def test_other_news_of_a_sentence_is_left_for_a_person(text, rule):
    reading = read_text(text)
    assert (reading.is_sentence, reading.unstated, reading.rule) == (False, True, f"titulo.{rule}")


@pytest.mark.parametrize(
    "text",
    [
        "Sentença cumprida",
        "Sentença de liquidação",
        "Sentença que julgou procedente o pedido. Inconformismo da ré.",
        "Proferida sentença rejeitando os embargos de declaração",
        "Proferida sentença de despejo - Movimentação cancelada",
        "A ação foi julgada improcedente. Apela o autor.",
        "O acordo não foi homologado.",
        "O cálculo foi homologado.",
        "O juiz homologou o laudo.",
        "A sentença julgou procedente o pedido.",
        "Decisão proferida",
        "Decisão homologatória de cálculos",
        "Cumprimento de acordo homologado judicialmente",
        "Exceção de pré-executividade julgada improcedente",
        "Liminar em mandado de segurança concedida",
        "Ação a ser julgada procedente",
        "Inicial acolhida",
        "Inicial rejeitada. Apela o autor.",
        "Pedido acolhido",
        "Pedidos indeferidos",
        "Medicamento prescrito",
        "Parcelas prescritas",
        "Ação não prescrita",
        "Pretensão prescrita - Inocorrência",
        "Réu condenado em multa por litigância de má-fé",
        "Publicado Despacho em 12/03/2024",
        "Publicada sentença de embargos de declaração",
        "Publicada sentença de liquidação",
        "Registro de sentença cancelado",
        "Expedição de carta de sentença",
        "Intimação - Cumprimento de sentença",
    ],
)
def test_what_is_no_news_of_one_alerts_nobody(text):
    assert not read_text(text).alerts


@pytest.mark.parametrize(
    "date", [" 12/03/2026", " em 12/03/2026 às 14:30.", " (2026-03-12)", ", em 12 de março de 2026"]
)
def test_a_date_after_a_bare_title_leaves_it_for_a_person(date):
    titles = ["Desistência", "Perda do objeto", "Prescrição intercorrente", "Segurança", "Processo julgado"]
    assert {read_text(title + date).rule for title in titles} == {"titulo.no_passado"}
    others = ["Conclusos para julgamento", "Pedido de desistência", "Sentença cumprida", "Acórdão"]
    assert [title for title in others if read_text(title + date).alerts] == []


@pytest.mark.parametrize(
    "text",
    [
        "Publicado(a) o(a) Sentença em 12/03/2024.",
        "Sentença registrada",
        "Expedição de Sentença.",
        "Intimação da sentença",
    ],
)
def test_a_notice_with_none_of_the_sentences_words_is_a_doubtful_copy(text):
    reading = read_text(text)
    assert (reading.is_sentence, reading.unstated, reading.echo) == (False, False, "NAO_SENTENCA")
