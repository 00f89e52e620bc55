import json

import lxml.html
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from cjur import configuring
from slc.kernel.access.actors import SYSTEM
from tests.fixtures.kernel import fields_of

URL = "/admin/cjur/configuration/"
LABOUR = {"tribunal": "5", "responsavel": "trabalhista"}
PAULISTA = {"tribunal": "8.26", "responsavel": "paulista"}
CARIOCA = {"tribunal": "8.19", "responsavel": "carioca"}
REST = {"responsavel": "contencioso"}


@pytest.fixture
def draft(db, clock):
    def make(family, content, **options):
        return configuring.draft(family, content, actor=SYSTEM, now=clock.now, **options)

    return make


def differences(answer):
    page = lxml.html.fromstring(answer.text)
    rows = page.xpath("//*[@aria-label='Differences from the version in force']//tbody/tr")
    return [[cell.text_content() for cell in row] for row in rows]


def test_a_loaded_table_shows_each_code_that_it_moves(legal):
    file = SimpleUploadedFile(
        "tpu.csv", b"code,outcome\n16002,ACORDO\n16001,ACORDO\n219,OUTRA\n220,IMPROCEDENTE"
    )
    page = legal.post(f"{URL}do/load_table/", {"file": file}, follow=True)
    assert differences(page) == [
        ["219", "Claim granted", "Other sentence"],
        ["16001, 16002", "—", "Settlement approved"],
    ]


def test_a_code_that_a_draft_drops_is_shown(legal, draft):
    content = configuring.in_force("codigos").content
    content["outros_atos"].remove(26)
    page = legal.get(f"{URL}{draft('codigos', content).pk}/change/")
    assert differences(page) == [["26", "Another act", "—"]]


@pytest.mark.parametrize(
    ("family", "content", "options", "shown"),
    [
        ("retencao", {"dias": 9}, {}, [["dias", "90", "9"]]),
        ("retencao", {"dias": 90}, {"owner": "civel"}, [["Owner", "privacidade", "civel"]]),
        ("retencao", {"dias": 90}, {}, [["Nothing differs.", "", ""]]),
        (
            "atribuicao",
            {"regras": [LABOUR, {"responsavel": "civel"}]},
            {},
            [["Rule 2", "responsavel: contencioso", "responsavel: civel"]],
        ),
        (
            "atribuicao",
            {"regras": [PAULISTA, LABOUR, REST]},
            {},
            [["Rule 1", "—", "responsavel: paulista; tribunal: 8.26"]],
        ),
        (
            "frases",
            {"regras": [{"comeca_com": "<b>Pleito</b> acolhido", "tipo": "ACORDO"}]},
            {},
            [["Rule 1", "—", "comeca_com: <b>Pleito</b> acolhido; tipo: ACORDO"]],
        ),
    ],
)
def test_a_draft_shows_what_it_changes(legal, draft, family, content, options, shown):
    drafted = draft(family, content, **options)
    for page in ("change", "do/publish"):
        assert differences(legal.get(f"{URL}{drafted.pk}/{page}/")) == shown
    assert differences(legal.get(f"{URL}{configuring.in_force(family).pk}/change/")) == []


def test_an_older_draft_shows_the_rule_that_it_would_undo(legal, draft, clock):
    mine, theirs = (draft("atribuicao", {"regras": [rule, LABOUR, REST]}) for rule in (PAULISTA, CARIOCA))
    publish = f"{URL}{mine.pk}/do/publish/"
    opened = legal.get(publish)
    configuring.publish(theirs, actor=SYSTEM, now=clock.now)

    answer = legal.post(publish, fields_of(opened))
    assert configuring.in_force("atribuicao") == theirs
    assert "Version 3 came into force while this page was open" in answer.text
    assert differences(answer) == [
        ["Rule 1", "responsavel: carioca; tribunal: 8.19", "responsavel: paulista; tribunal: 8.26"]
    ]
    legal.post(publish, fields_of(answer))
    assert configuring.in_force("atribuicao") == mine


def test_rolling_back_shows_what_returns(legal, draft, clock):
    published = draft("retencao", {"dias": 9})
    configuring.publish(published, actor=SYSTEM, now=clock.now)
    assert differences(legal.get(f"{URL}{published.pk}/do/roll_back/")) == [["dias", "9", "90"]]


@pytest.mark.parametrize(
    ("family", "content", "message"),
    [
        ("retencao", {"dias": "15"}, "Escreva um número inteiro, sem aspas. Onde: $.dias"),
        ("retencao", {"dias": 0}, "O mínimo é 1. Onde: $.dias"),
        ("retencao", {"dias": 4000}, "O máximo é 3650. Onde: $.dias"),
        ("retencao", {}, "Falta “dias”."),
        ("retencao", [], "Escreva um objeto, entre chaves."),
        ("atribuicao", {"regras": [{"responsável": "civel"}]}, "Regra 1: “responsável” não é um nome desta"),
        ("atribuicao", {"regras": [LABOUR, {"responsavel": "Cível"}]}, "Regra 2: Escreva um código: letras"),
        ("atribuicao", {"regras": [{**LABOUR, "tribunal": "TJSP"}, REST]}, "Regra 1: Escreva um ramo"),
        ("atribuicao", {"regras": [{**LABOUR, "tribunal": 8.26}, REST]}, "Regra 1: Escreva um texto, entre"),
        ("atribuicao", {"regras": [{**LABOUR, "tipos": "ACORDO"}, REST]}, "Regra 1: Escreva uma lista"),
        (
            "atribuicao",
            {"regras": [{**LABOUR, "tipos": ["acordo"]}, REST]},
            "Regra 1: “acordo” não está entre PROCEDENTE, ",
        ),
        ("atribuicao", {"regras": [LABOUR]}, "A última regra não pode ter"),
        ("atribuicao", {"regras": []}, "O tamanho mínimo é 1."),
        ("atribuicao", {"regras": [REST] * 501}, "O tamanho máximo é 500."),
        (
            "aviso",
            {"regras": [{"canal": "a", "prioridade": "x"}]},
            "Regra 1: “x” não está entre normal, alta.",
        ),
        (
            "distribuicao",
            {"regras": [{"fila": "a", "dias": 1, "dias_corridos": "sim"}]},
            "Regra 1: Escreva true",
        ),
        ("frases", {"regras": [{"comeca_com": "ab", "tipo": "ACORDO"}]}, "Regra 1: `comeca_com` precisa de"),
        ("frases", {"regras": [{"comeca_com": "a\nb", "tipo": "ACORDO"}]}, "Regra 1: Escreva uma linha de"),
        (
            "codigos",
            {"julgamentos": {"ACORDO": [7]}, "outros_atos": [7]},
            "Um código consta com dois sentidos: 7",
        ),
    ],
)
def test_a_mistake_in_a_draft_is_told_in_portuguese(legal, family, content, message):
    answer = legal.post(
        f"{URL}{configuring.in_force(family).pk}/do/draft/",
        {"proprietario": "civel", "conteudo": json.dumps(content)},
        headers={"accept-language": "pt-BR"},
    )
    [error] = answer.context["form"].errors["conteudo"]
    assert error.startswith(message)
