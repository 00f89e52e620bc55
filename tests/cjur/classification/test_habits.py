"""Two writers who say the same thing get the same reading."""

import re

import pytest

from cjur.classification.by_text import read_text
from tests.cjur.classification.wordings import WORDINGS

VERB = re.compile(
    r"\b(julgo|homologo|extingo|declaro|decreto|reconheço|pronuncio|acolho|concedo|rejeito|denego|nego|dou"
    r"|tenho|indefiro|defiro|aprovo|desaprovo|condeno|absolvo|resolvo|determino|cancelo|converto|conheço)"
    r"(?= (?!de\b|que\b))",
    re.IGNORECASE,
)
SYLLABLE = re.compile(r"(?<=[a-z][aeiou])(?=[bcdfgjlmnprstv][aeiou][a-z])", re.IGNORECASE)


def _replacing(pattern, replacement):
    return lambda text: re.sub(pattern, replacement, text)


HABITS = {
    "a connective": _replacing(VERB, r"\1, por conseguinte,"),
    "an adverb": _replacing(VERB, r"\1 expressamente"),
    "a reason": _replacing(VERB, r"\1, diante das provas,"),
    "a ground": _replacing(VERB, r"\1, com base no art. 93, IX, da CF,"),
    "a ground in brackets": _replacing(VERB, r"\1 (art. 93, IX, da CF)"),
    "no space after a mark": _replacing(r"(?<=[a-z]{4})([.,]) (?=[A-Za-z])", r"\1"),
    "a space before a comma": _replacing(",(?= )", " ,"),
    "a final full stop, or none": lambda text: text[:-1] if text.endswith(".") else f"{text}.",
    "art. nº": _replacing(r"\bart\. (?=\d)", "art. nº "),
    "C.P.C.": _replacing(r"\bCPC\b", "C.P.C."),
    "este": _replacing(r"\bo (?:presente )?(processo|feito|acordo|recurso|incidente)\b", r"este \1"),
    "esta": _replacing(r"\ba (?:presente )?(ação|execução|demanda|reclamação)\b", r"esta \1"),
    "a company": _replacing(r"\b(o réu|a ré|a reclamada)(?=,| a \w+[aei]r | ao pag| e )", r"\1 Alfa S.A."),
    "a date and a time": "12/03/2024 às 14:32 - {}".format,
    "a date in words": "Em 1º de março de 2024: {}".format,
    "the case's number": "Autos nº 0001234-56.2020.8.26.0100. {}".format,
    "both": "2024-03-12 14h32 | Processo: 0001234-56.2020.8.26.0100 {}".format,
    "the lawyers": "{} - ADV: [NOME] (OAB 123456/SP), [NOME] (OAB 1234/SP)".format,
    "the lawyers, on appeal": "{} - Advs: [NOME] (OAB: 123456/SP) - [NOME] (OAB: 1234/SP)".format,
    "the document's id": lambda text: f"{text.rstrip('.')} (ID 123456)",
    "a signature": lambda text: (
        f"{text.rstrip('.')}. Documento assinado digitalmente na forma da Lei 11.419/06."
    ),
}


@pytest.mark.parametrize("habit", HABITS.values(), ids=HABITS)
def test_a_habit_changes_no_outcome(habit):
    changed = [(habit(text), outcome) for text, outcome in WORDINGS if habit(text) != text]
    assert len(changed) > 10
    assert [(text, read_text(text).outcome) for text, _ in changed] == changed


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        ("Julgo, pelo pagamento, extinto o processo.", "EXTINCAO_COM_MERITO"),
        ("Julgo, nos termos do art. 487, III, b, do CPC, extinto o processo.", "ACORDO"),
        ("Julgo, ante a desistência, extinto o processo.", "EXTINCAO_SEM_MERITO"),
        ("Rejeito, nos termos do art. 487, I, do CPC, o pedido.", "IMPROCEDENTE"),
        ("Julgo, com base no art. 487 do CPC procedente, em parte, a pretensão.", "PARCIALMENTE_PROCEDENTE"),
        ("Homologo, nos termos da lei o acordo, extinguindo o feito.", "ACORDO"),
        ("Denego, com base na lei, e por tudo que consta dos autos, a segurança.", "IMPROCEDENTE"),
        ("Indefiro, diante da inércia, por sentença, a inicial.", "EXTINCAO_SEM_MERITO"),
        ("Homologo, diante do acordo, os cálculos.", "NAO_SENTENCA"),
        ("Concedo, provisoriamente, a segurança.", "NAO_SENTENCA"),
        ("Concedo in limine a segurança.", "NAO_SENTENCA"),
        ("Indefiro in limine a inicial.", "EXTINCAO_SEM_MERITO"),
        ("Julgo a ação movida contra o Banco Alfa S.A. improcedente.", "IMPROCEDENTE"),
        ("Julgo procedente o pedido formulado por Alfa Recursos Humanos Ltda.", "PROCEDENTE"),
        ("Cancelo a distribuição (CPC 290).", "EXTINCAO_SEM_MERITO"),
        ("Homologo a transação (CPC, art. 932, I).", "NAO_SENTENCA"),
        ("Em 12/03/2020, julgado procedente o pedido.", "NAO_SENTENCA"),
        (
            "Vistos. Advogado: [NOME] (OAB 1/SP). Julgo extinto o feito. [NOME] (OAB 2/SP)",
            "EXTINCAO_SEM_MERITO",
        ),
    ],
)
def test_words_that_matter_are_kept(text, outcome):
    assert read_text(text).outcome == outcome


def _in_a_column(text, width):
    """End each line in a hyphen, between two syllables."""
    lines, rest = [], text
    while cut := SYLLABLE.search(rest, width):
        lines.append(rest[: cut.start()])
        rest = rest[cut.start() :]
    return "-\n".join([*lines, rest])


@pytest.mark.parametrize("width", [12, 25, 40])
def test_a_sentence_still_alerts_when_a_pdf_breaks_its_words(width):
    broken = [_in_a_column(text, width) for text, outcome in WORDINGS if outcome != "NAO_SENTENCA"]
    assert sum("-\n" in text for text in broken) > 100
    assert [text for text in broken if not read_text(text).alerts] == []


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("Acordo homo-\nlogado", "dispositivo.palavra_partida"),
        ("ACORDO HOMO-<br>LOGADO", "dispositivo.palavra_partida"),
        ("Inde- firo a petição ini- cial. Intime- se.", "dispositivo.palavra_partida"),
        ("Publicado: inde- firo a petição ini- cial.", "publicacao"),
        ("Sentença- Procedência", "titulo.merito"),
        ("Defiro o pra- zo. Cite- se.", "sem_dispositivo"),
    ],
)
def test_a_hyphen_that_may_be_a_dash_makes_no_sentence_and_hides_none(text, rule):
    assert read_text(text).rule == rule


def test_an_aside_that_is_never_closed_hides_no_ruling():
    assert read_text("Denego, diante do exposto a segurança, sem resolução do mérito.").alerts


@pytest.mark.parametrize(
    "kind", ["Homologação da Transação Extrajudicial - Guarda", "Extinção Consensual de União Estável - Bens"]
)
def test_the_class_that_heads_a_gazettes_line_is_no_ruling(kind):
    heading = f"Processo 1001234-56.2020.8.26.0100 - {kind} - [NOME] - Vistos."
    assert not read_text(f"{heading} Recolham as custas.").is_sentence
    assert read_text(f"{heading} Homologo o acordo.").outcome == "ACORDO"
