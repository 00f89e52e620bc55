import html
import inspect
import re
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cjur.classification.by_text import read_text
from cjur.classification.outcomes import Outcome
from tests.cjur.classification.wordings import WORDINGS

RULES = Path(inspect.getfile(read_text)).parent
RESPELLINGS = {
    "as written": str,
    "upper case": str.upper,
    "lower case": str.lower,
    "no accents": lambda text: re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text)),
    "decomposed accents": lambda text: unicodedata.normalize("NFD", text),
    "entities": lambda text: html.escape(text).encode("ascii", "xmlcharrefreplace").decode(),
    "a page": lambda text: f"<html><style>p {{ color: red }}</style><!-- x --><p class='a'>{text}</p></html>",
    "bold words": lambda text: " ".join(f"<b>{word}</b>" for word in text.split()),
    "a tag inside a word": lambda text: f'<span style="x">{text[:3]}</span>{text[3:]}',
    "line breaks": lambda text: text.replace(" ", "<br/>\r\n"),
    "hard spaces": lambda text: text.replace(" ", "&nbsp; "),
}


@pytest.mark.parametrize("respell", RESPELLINGS.values(), ids=RESPELLINGS)
def test_each_wording_gets_its_outcome_however_it_is_spelled(respell):
    assert {outcome for _, outcome in WORDINGS} == set(Outcome.values)
    assert [(text, read_text(respell(text)).outcome) for text, _ in WORDINGS] == WORDINGS


@pytest.mark.parametrize(
    "closing",
    [
        "Sem custas (art. 55 da Lei 9.099/95). Havendo recurso, subam os autos à Turma Recursal.",
        "A oposição de embargos de declaração com efeitos infringentes sujeita a parte a multa.",
        "Homologo a desistência do prazo recursal. Certifique-se o trânsito em julgado.",
        "Comunique-se ao relator do agravo de instrumento o teor desta sentença.",
        "Quanto às custas, observe-se a gratuidade. Cumpram-se as demais disposições do Código de Normas.",
        "Fica cancelada a audiência. Ficam as partes intimadas da sentença.",
        "Em caso de recurso, as custas serão recolhidas pelo apelante, sob pena de deserção.",
        "Oficie-se ao Exmo. Desembargador Relator.",
        "Quanto ao depósito, expeça-se alvará. Cumpram-se as demais determinações.",
        "Corrijo erro material no valor da causa.",
        "Retifico a autuação, servindo a presente sentença de mandado.",
        "Rejeito desde já embargos de declaração protelatórios.",
    ],
)
def test_the_usual_closing_orders_change_no_ruling(closing):
    rulings = [
        (text, outcome)
        for text, outcome in WORDINGS
        if outcome != "NAO_SENTENCA" and read_text(text).rule.startswith("dispositivo")
    ]
    assert len(rulings) > 300
    assert [(text, read_text(f"{text.rstrip('.')}. {closing}").outcome) for text, _ in rulings] == rulings


@pytest.mark.parametrize(
    "text",
    [
        "Sentença proferida",
        "Homologada a decisão do juiz leigo",
        "Julgo extinto o processo.",
        "Segurança",
        "PODER JUDICIÁRIO 3ª Vara Cível SENTENÇA Vistos. A autora cobra aluguéis.",
    ],
)
def test_a_sentence_with_no_result_says_so(text):
    reading = read_text(text)
    assert reading.is_sentence and reading.unstated


@pytest.mark.parametrize(
    "text",
    [
        "Homologação de acordo - Aguardando o Ministério Público",
        "Julgo parcialmente extinto o processo.",
        "Foi prolatada sentença de improcedência",
        "Foram julgados procedentes os pedidos",
        "Ante o exposto, com base no art. 487, I, do CPC, pela improcedência do pedido.",
        "Isto posto, fulmino a demanda, sem resolução do mérito.",
        "Pelo exposto, sela-se a extinção do processo.",
        "Outra solução não resta senão a extinção do feito.",
        "Sem a emenda, não há outro caminho senão extinguir a ação.",
        "Impõe-se a extinção do processo, o que faço nos termos do art. 485, III.",
        "É caso de extinguir o processo, o que ora faço.",
        "A extinção do processo é medida que se impõe.",
        "Só resta julgar improcedente o pedido, o que faço com base no art. 487, I.",
        "Cumpre homologar o acordo, o que faço nesta data.",
        "A improcedência do pedido é de rigor.",
        "Como não há interesse de agir, impõe-se a extinção do feito.",
        "Resta indeferir a inicial, e é o que faço.",
        "a) afastar a inépcia; b) JULGAR PROCEDENTE EM PARTE a reclamação.",
        "[...] Julgar improcedente a ação. Custas pelo autor.",
        "Acolho os embargos de declaração e anulo a sentença. Julgo extinto o processo, sem exame do mérito.",
        "Conheço dos aclaratórios e dou-lhes provimento, para homologar o acordo.",
        "Acolho os embargos de declaração para tornar sem efeito a sentença.",
        "Julgo procedente o pedido de gratuidade no transporte coletivo.",
        "Julgo improcedentes a preliminar e o pedido.",
        "Falta prova do dano. Julgam-se improcedentes os pedidos.",
        "Homologo o acordo e julgo prejudicada a apelação. Arquivem-se.",
        "Satisfeita a obrigação, julgo extinta a execução. Prejudicado o agravo de petição.",
        "Julgo improcedente o pedido, prejudicada a apelação do autor.",
        "Rejeito os embargos de declaração de fls. 20. No mais, julgo procedente o pedido.",
        "Vistos. Embargos de declaração do réu: rejeito-os. Passo ao mérito. Julgo procedente o pedido.",
        "Rejeito os embargos de declaração. No mérito, a ação não procede.",
        "Tribunal de Justiça 2ª Câmara APELANTE: [NOME] APELADO: [NOME] DECISÃO Homologo o acordo.",
        "Órgão Especial Relatora: [NOME] IMPETRANTE: [NOME] DECISÃO Indefiro a petição inicial.",
        "Órgão Especial IMPETRANTE: [NOME] RELATOR: Des. [NOME] DECISÃO Indefiro a petição inicial.",
        "Turma Recursal RECORRENTE: Alfa S.A. RECORRIDO(A): [NOME] DECISÃO Homologo por sentença o acordo.",
        "Procedimento Comum AUTOR: [NOME] SENTENÇA Diante do exposto, c) cancelar o protesto.",
        "Julgo procedente o pedido. Nego seguimento ao recurso de fls. 20.",
        "Não conheço do agravo, interposto nestes autos, e julgo extinto o processo sem exame do mérito.",
        "Vistos. Acórdão anulou a sentença e devolveu os autos. Decido. Julgo procedente o pedido.",
        "Embargos de declaração contra a liminar foram rejeitados. Decido. Julgo procedente o pedido.",
        "Sentença de improcedência. Manutenção.",
        "Extinção da execução. Não cabimento.",
        "Prescrição reconhecida. Afastamento que se impõe.",
        "Ação julgada improcedente. Apela o autor.",
        "Pedido julgado improcedente na origem.",
        "Procedência da ação que se mantém.",
        "Recurso administrativo indeferido pelo INSS. Decido. Julgo procedente o pedido.",
        "Ementa: Direito civil. Cobrança. Vistos. Julgo procedente o pedido. Havendo recurso, subam.",
        "Agravo de instrumento desprovido. Sem as custas, indefiro a petição inicial.",
        "Acórdão cumprido pela devedora. Julgo extinta a execução.",
        "Acórdão cumprido pela devedora. III - Dispositivo. Julgo extinta a execução.",
        "Ante o exposto, a ação não procede.",
        "Há prova do dano. Portanto, os pedidos são parcialmente procedentes.",
        "Diante do exposto, a pretensão não merece acolhida.",
        "Ante o exposto, declaro inexigível o débito e condeno a ré ao pagamento de R$ 3.000,00.",
        "A ré não contestou. Condeno-a a pagar R$ 2.000,00.",
        "Condeno solidariamente as rés a restituir o valor pago.",
        "Decido condenar a reclamada a pagar as verbas rescisórias.",
        "Posto isso, decreto o despejo. Arcará o réu com as custas.",
        "Isso posto, torno definitiva a liminar e reintegro o autor na posse. Custas pelo réu.",
        "Ante o exposto, declaro quitado o débito e determino o levantamento da penhora. Sem custas.",
        "Ante o exposto, rejeito o pedido. Transitada em julgado, arquivem-se.",
        "Anulo o auto de infração. Sentença sujeita ao reexame necessário.",
        "Retifique-se o assento. Servirá a presente sentença como mandado.",
        "Dou por satisfeita a obrigação. Transitada esta em julgado, arquivem-se.",
        'Pelo juiz foi dito: "Rejeito os embargos de declaração de fls. 20. Julgo procedente o pedido."',
        "Conheço dos embargos da ré para rejeitá-los. Mantenho a sentença de liquidação.",
        "Rejeito liminarmente os embargos, nos termos do art. 918, I, do CPC.",
        "Não conheço dos embargos à execução, por intempestivos.",
        "Conheço dos embargos à execução e, quanto aos cálculos da credora, rejeito-os.",
        "Conheço dos embargos à execução e da impugnação, para rejeitar aqueles e acolher esta.",
    ],
)
def test_what_may_yet_be_a_sentence_is_left_for_a_person(text):
    reading = read_text(text)
    assert not reading.is_sentence and reading.unstated


@pytest.mark.parametrize(
    "denied", ["Não julgo procedente o pedido de gratuidade.", "Não é caso de extinguir o processo."]
)
@pytest.mark.parametrize(
    "unread",
    [
        "Julgar improcedente a ação.",
        "Julgo procedente o pedido de gratuidade no transporte coletivo.",
        "Impõe-se a extinção do feito.",
    ],
)
def test_a_denied_ruling_hides_no_later_one(denied, unread):
    assert not read_text(denied).unstated
    assert read_text(f"{denied} {unread}").unstated


@pytest.mark.parametrize(
    "text",
    [
        "Ante o exposto, requer a extinção do processo sem resolução do mérito.",
        "Ante o exposto, emende a autora a inicial, sob pena de extinção do processo.",
        "Ante o exposto, afasto a extinção do processo (art. 485 do CPC).",
        "Ante o exposto, defiro a penhora.",
        "Ante o exposto, rejeito a impugnação. Condeno o executado em honorários.",
        "Ante o exposto, rejeito a exceção de pré-executividade. Sem custas.",
        "Ante o exposto, defiro a diligência. Custas pelo exequente.",
        "Ante o exposto, declaro a incompetência deste juízo. Sem custas.",
        "Ante o exposto, suspendo a execução por um ano. Decorrido o prazo, arquivem-se.",
        "Ante o exposto, requer a condenação da ré. Custas pela ré.",
        "Condeno o réu a pagar multa por litigância de má-fé.",
        "Não condeno a ré a pagar os juros.",
        'Consta da sentença: "condeno a ré a pagar R$ 5.000,00". Apresente o credor a planilha.',
        "Assim, se a ação é procedente, cabem honorários.",
        "Portanto, o pedido de penhora é improcedente.",
        "Não é caso de extinguir o processo.",
        "Não se impõe a extinção do feito.",
        "A extinção do processo não é medida que se impõe.",
        "O réu sustenta que é caso de extinção do processo.",
        "Caso não haja emenda, impõe-se o indeferimento da inicial.",
        "Impõe-se a intimação pessoal antes da extinção do processo.",
        "Homologo o acordo e julgo prejudicado o recurso. Baixem os autos à origem.",
        "Concedo a segurança e julgo prejudicado o agravo interno.",
        "Homologo a desistência e não conheço do presente recurso.",
        "Não conheço do recurso.",
        "Recurso provido - Julgo procedente o pedido.",
        "Apelação cível. Dou provimento ao recurso e julgo procedente o pedido.",
        "Ementa: Apelação cível. Cobrança. Julgo procedente o pedido.",
        "Ementa: Cobrança. Sentença desconstituída. Julgo procedente o pedido.",
        "A ré embarga da sentença, que assim termina: julgo procedente o pedido. Rejeito os aclaratórios.",
        "Conheço dos embargos de declaração e, no mérito, julgo-os improcedentes.",
        "Decido conhecer dos embargos declaratórios e, no mérito, julgar improcedentes, na forma acima.",
        "Vistos. A ré opõe embargos de declaração. Decido. Conheço dos embargos e julgo-os improcedentes.",
        "A reclamada opôs embargos declaratórios. Isto posto, julgo procedentes os presentes embargos.",
        "Julgo improcedentes, nos termos da fundamentação que integra este dispositivo, os aclaratórios.",
        'Rejeito os embargos de declaração. A sentença embargada é clara: "julgo procedente o pedido".',
        "Dou provimento ao recurso e julgo improcedente o pedido; prejudicado o agravo.",
        "Acolho os embargos de declaração para fixar os juros desde a citação.",
        "Rejeito os embargos de declaração, pois não servem para julgar procedente a ação.",
        "Acolho as razões do réu e julgo procedentes os embargos de declaração, quanto aos juros.",
        "A autora requer a Vossa Excelência: a) citar o réu; b) julgar procedente a ação.",
        "Sem a perícia não há como julgar procedente a ação.",
        "a) ouvir o perito; b) julgar procedente a exceção de incompetência.",
        'Consta do título: "Ante o exposto, julgo procedente a ação". Apresente o credor a planilha.',
    ],
)
def test_a_conclusion_that_ends_no_case_troubles_nobody(text):
    reading = read_text(text)
    assert not reading.is_sentence and not reading.unstated


@pytest.mark.parametrize(
    "ruling",
    [
        "Julgo procedente o pedido.",
        "Concedo a segurança.",
        "Indefiro a petição inicial.",
        "Pronuncio a prescrição.",
        "Declaro extinta a execução.",
        "Decide a Vara julgar improcedente a reclamação.",
        "Conheço dos embargos de terceiro para julgá-los procedentes.",
    ],
)
@pytest.mark.parametrize("layout", ["{ruling} {embargos}", "{embargos} {ruling}"])
@pytest.mark.parametrize("verb", ["Rejeito", "Acolho"])
def test_a_ruling_on_the_case_beside_one_on_embargos_reaches_a_person(verb, layout, ruling):
    embargos = f"{verb} os embargos de declaração de fls. 40."
    assert read_text(ruling).is_sentence and not read_text(embargos).unstated
    reading = read_text(layout.format(ruling=ruling, embargos=embargos))
    assert not reading.is_sentence and reading.unstated


@pytest.mark.parametrize(
    "opening",
    [
        "A autora requereu",
        "Os autores pediram",
        "Os autores pedem",
        "O réu postulou",
        "As partes pugnam por",
        "Requeiro",
        "Digne-se Vossa Excelência a",
        "O Ministério Público opinou por",
    ],
)
@pytest.mark.parametrize("before", ["", "Decido o seguinte: nada a sanear. "])
def test_a_list_of_requests_is_no_ruling_whoever_asks_and_whenever(before, opening):
    reading = read_text(f"{before}{opening}: a) citar o réu; b) julgar procedente a ação.")
    assert not reading.is_sentence and not reading.unstated


@pytest.mark.parametrize(
    "notice",
    [
        "Remetido ao DJE - Teor do ato:",
        "Tomar ciência do dispositivo da sentença:",
        f"PODER JUDICIÁRIO {'Autor: [NOME] ' * 40} Fica V. Sa. intimado da sentença, que assim conclui:",
        f"2ª Vara do Trabalho {'Réu: [NOME] ' * 40} Fica intimada para ciência da decisão a seguir:",
        f"2ª Vara {'Réu: [NOME] ' * 40} Ficam as partes intimadas da Sentença ID 1a2b proferida nos autos.",
    ],
)
def test_a_publication_tells_which_ruling_it_repeats(notice):
    reading = read_text(f"{notice} JULGO IMPROCEDENTE o pedido.")
    assert (reading.outcome, reading.echo) == (Outcome.NAO_SENTENCA, Outcome.IMPROCEDENTE)


def test_the_ruling_is_found_at_the_end_of_a_megabyte():
    reasons = "O autor requer que seja julgado procedente o pedido, e reconheço que tem pressa. " * 12_000
    assert (
        read_text(f"Vistos. {reasons} Ante o exposto, julgo improcedente o pedido.").outcome == "IMPROCEDENTE"
    )


def test_the_national_docket_wordings_read_as_their_codes(reference_rows):
    outcomes = {row["code"]: row["outcome"] for row in reference_rows("tpu_julgamento.csv")}
    templates = {
        row["code"]: re.sub(r"#\{[^}]*\}", "[NOME]", row["display_template"])
        for row in reference_rows("tpu_movimentos.csv")
        if row["display_template"]
    }
    assert len(templates) > 600
    assert {code: read_text(text).outcome for code, text in templates.items()} == {
        code: outcomes.get(code, "NAO_SENTENCA") for code in templates
    }


PIECES = sorted({word for text, _ in WORDINGS for word in text.split()})


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=6) | st.sampled_from(["<", "&#", "&#x110000;"])))
def test_any_text_is_read_and_its_rule_quotes_none_of_it(pieces):
    reading = read_text(" ".join(pieces))
    assert reading.outcome in Outcome
    assert re.fullmatch(r"sem_dispositivo|publicacao|(titulo|dispositivo)(\.[a-z_]+){1,2}", reading.rule)


def test_an_entity_of_thousands_of_digits_is_read():
    assert read_text(f"&#{'9' * 5000}; Julgo procedente o pedido.").outcome == "PROCEDENTE"


def test_no_rule_repeats_a_group_possessively():
    """Early releases of Python 3.11, Debian 12's among them, match those wrongly (gh-106052).

    An atomic group around the repetition means the same, and works on all of them.
    """
    sources = {path.name: path.read_text(encoding="utf-8") for path in RULES.glob("*.py")}
    assert "titles.py" in sources
    assert [name for name, code in sources.items() if re.search(r"\)(?:[*+?]|\{[\d,]+\})\+", code)] == []


DOUBTFUL = [
    "Rejeito os embargos.",
    "Condeno a ré a pagar R$ 700,00.",
    "Como não há interesse de agir, impõe-se a extinção do feito.",
    "Rejeito os embargos de declaração de fls. 20. No mais, julgo procedente o pedido.",
]


@pytest.mark.parametrize("ruling", DOUBTFUL)
@pytest.mark.parametrize(
    "notice", ["Remetido ao DJE - Teor do ato:", "Disponibilizado no DJEN -", "Tomar ciência da sentença:"]
)
def test_a_publication_tells_that_it_repeats_a_doubtful_ruling(notice, ruling):
    reading = read_text(f"{notice} {ruling}")
    assert (reading.is_sentence, reading.unstated, reading.echo) == (False, False, Outcome.NAO_SENTENCA)


@pytest.mark.parametrize(
    "text",
    [
        "Juntada de petição - Como não há interesse de agir, impõe-se a extinção do feito.",
        "Remetido ao DJE - Teor do ato: Rejeito os embargos de declaração.",
        "Remetido ao DJE - Teor do ato: Nego provimento ao recurso. Condeno a ré a pagar os juros.",
        "Remetido ao DJE - Teor do ato: Ante o exposto, defiro a penhora.",
    ],
)
def test_a_copy_of_what_ends_no_case_troubles_nobody(text):
    assert not read_text(text).alerts


@pytest.mark.parametrize(
    "ruling",
    [
        "No mérito, o pedido é procedente.",
        "Julgam-se improcedentes os pedidos.",
        "Ante o exposto, condeno a ré a pagar R$ 700,00.",
        "Impõe-se a extinção do feito.",
    ],
)
@pytest.mark.parametrize(
    ("layout", "alerts"),
    [
        ("Agravo de instrumento desprovido. {}", True),
        ("Acórdão cumprido pela devedora. {}", True),
        ('Vistos. Nesse sentido: "Cobrança. Recurso desprovido" (TJSP, Apelação 1). {}', True),
        ("Vistos. {} Recurso provido.", False),
        ("Ementa: Apelação cível. Recurso provido. {}", False),
        ("Trata-se de apelação. Sentença mantida. {}", False),
        ("APELANTE: [NOME] APELADO: [NOME] Recurso provido. {}", False),
    ],
)
def test_a_cited_appeal_hides_no_later_ruling(layout, alerts, ruling):
    reading = read_text(layout.format(ruling))
    assert (reading.is_sentence, reading.unstated) == (False, alerts)
