import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from cjur import configuring
from cjur.families import Family
from cjur.models import Configuration, Effect
from slc.kernel.access.actors import SYSTEM
from slc.kernel.audit import trail
from tests.cjur.court import fresh

URL = "/api/v1/cjur/configuracoes/"
PHRASES = {"regras": [{"comeca_com": "Pleito acolhido", "tipo": "PROCEDENTE"}]}


def _run(*arguments):
    output = StringIO()
    call_command(*arguments, stdout=output)
    return output.getvalue()


def test_every_family_starts_with_an_owner_and_a_version_in_force(api):
    rows = api.get(URL, {"vigente": True}).json()["results"]
    assert sorted(row["familia"] for row in rows) == sorted(Family.values)
    assert all(row["proprietario"] and row["versao"] == 1 for row in rows)


def test_a_version_is_drafted_tried_published_and_rolled_back(court, api):
    missed = court.treat("Pleito acolhido")
    court.treat()
    drafted = api.post(URL, {"familia": "frases", "conteudo": PHRASES, "proprietario": "civel"})
    assert (drafted.status_code, drafted.json()["versao"], drafted.json()["vigente"]) == (201, 2, False)
    url = f"{URL}{drafted.json()['id']}/"

    effects = Effect.objects.count()
    trial = api.post(f"{url}testar/").json()
    [change] = trial["mudancas"]
    assert (trial["examinados"], change["evento"]) == (2, "e1")
    assert (change["antes"], change["depois"]["tipo"]) == ({"tipo": "NAO_SENTENCA"}, "PROCEDENTE")
    assert Effect.objects.count() == effects and api.post(f"{url}reverter/").status_code == 409
    assert court.treat("Pleito acolhido").result["tipo"] == "NAO_SENTENCA"

    assert [api.post(f"{url}publicar/").status_code for _ in range(2)] == [200, 409]
    assert court.treat("Pleito acolhido").sentence.rule_version == "codigos.1+texto.13+frases.2"
    assert fresh(missed).result["tipo"] == "NAO_SENTENCA"

    assert api.post(f"{url}reverter/").json()["versao"] == 1
    assert court.treat("Pleito acolhido").result["tipo"] == "NAO_SENTENCA"
    actions = [entry.action for entry in trail.history(Configuration.objects.get(version=2))]
    assert actions == ["configuration.drafted", "configuration.published", "configuration.rolled_back"]


@pytest.mark.parametrize(
    ("family", "content", "cause"),
    [
        ("retencao", {"dias": 0}, "$.dias"),
        ("retencao", {"dias": 1, "dia\0\ud800": 1}, ""),
        ("retencao", {f"x - at `$.regras[{'9' * 5000}]": 1}, "not a name"),
        ("atribuicao", {"regras": [{"responsavel": "Uma Pessoa"}]}, "responsavel"),
        ("atribuicao", {"regras": [{"responsavel": "civel", "tribunal": "8.26"}]}, "last rule"),
        ("distribuicao", {"regras": []}, "$.regras"),
        ("frases", {"regras": [{"comeca_com": "1 - ", "tipo": "ACORDO"}]}, "four letters"),
        ("frases", {"regras": [{"comeca_com": "Pleito\0", "tipo": "ACORDO"}]}, "comeca_com"),
        ("codigos", {"julgamentos": {"ACORDO": [1], "OUTRA": [1]}}, "two meanings"),
    ],
)
def test_bad_content_is_refused_with_its_place(api, family, content, cause):
    body = json.dumps({"familia": family, "conteudo": content})
    answer = api.post(URL, body, content_type="application/json")
    assert answer.status_code == 400 and cause in answer.json()["detail"]
    assert not Configuration.objects.filter(version=2).exists()


def test_the_command_takes_a_family_through_its_life(court, clock, tmp_path):
    court.treat()
    path = tmp_path / "rules.json"
    path.write_text(
        _run("cjur_config", "show", "distribuicao").replace('"dias": 10', '"dias": 15'), "utf-8-sig"
    )
    assert "version 2: draft, owned by civel" in _run(
        "cjur_config", "draft", "distribuicao", path, "--owner=civel"
    )
    assert "e1: {'prazo': '2027-03-15'} -> {'prazo': '2027-03-22'}" in _run(
        "cjur_config", "try", "distribuicao", 2
    )
    _run("cjur_config", "publish", "distribuicao", 2)
    assert str(court.treat().sentence.deadline_date) == "2027-03-22"
    _run("cjur_config", "rollback", "distribuicao")
    assert "distribuicao version 2: out of force" in _run("cjur_config", "list")
    path.write_text("{")
    for arguments in (["rollback", "distribuicao"], ["publish", "aviso", 9], ["draft", "aviso", path]):
        with pytest.raises(CommandError):
            _run("cjur_config", *arguments)


@pytest.mark.parametrize(
    ("family", "typed", "name"),
    [
        ("codigos", '{"julgamentos": {"ACORDO": [466], "OUTRA": [], "ACORDO": [16001]}}', "ACORDO"),
        ("distribuicao", '{"regras": [{"fila": "civel", "dias": 8, "dias": 15}]}', "dias"),
    ],
)
def test_a_name_typed_twice_is_refused(court, tmp_path, family, typed, name):
    path = tmp_path / "rules.json"
    path.write_text(typed)
    with pytest.raises(CommandError, match=f"“{name}” is written twice"):
        _run("cjur_config", "draft", family, path)
    assert not Configuration.objects.filter(version=2).exists()


def test_a_value_that_is_no_number_is_not_taken_for_a_repeat(court, tmp_path):
    path = tmp_path / "rules.json"
    path.write_text('{"dias": NaN}')
    with pytest.raises(CommandError, match="Expected `int`"):
        _run("cjur_config", "draft", "retencao", path)


@pytest.fixture
def stale(court, clock):
    """A draft made before a colleague published version 3."""
    mine, theirs = (
        configuring.draft("retencao", {"dias": n}, actor=SYSTEM, now=clock.now) for n in (30, 400)
    )
    configuring.publish(theirs, actor=SYSTEM, now=clock.now)
    return mine


def test_the_command_shows_what_a_draft_undoes_and_replaces_only_the_version_named(stale):
    assert _run("cjur_config", "diff", "retencao", 2).splitlines() == [
        "dias: 400 -> 30",
        "Differences from version 3, which is in force: 1.",
    ]
    for seen in (0, 1):
        with pytest.raises(CommandError, match="Version 3 is in force"):
            _run("cjur_config", "publish", "retencao", 2, f"--replacing={seen}")
    assert "version 2: in force" in _run("cjur_config", "publish", "retencao", 2, "--replacing=3")


def test_the_api_shows_what_a_draft_undoes_and_replaces_only_the_version_named(stale, api):
    address = f"{URL}{stale.pk}/"
    assert api.get(f"{address}diferencas/").json() == {
        "versao_vigente": 3,
        "diferencas": [{"item": "dias", "antes": "400", "depois": "30"}],
    }
    answers = [api.post(f"{address}publicar/", {"versao_vigente": seen}) for seen in ("x", 1, 3)]
    assert [answer.status_code for answer in answers] == [400, 409, 200]


def test_the_api_gives_a_rule_as_text_and_not_as_markup(court, api):
    rule = {"comeca_com": "Pleito <acolhido> & pago", "tipo": "ACORDO"}
    drafted = api.post(URL, {"familia": "frases", "conteudo": {"regras": [rule]}}).json()
    assert api.get(f"{URL}{drafted['id']}/diferencas/").json()["diferencas"] == [
        {"item": "Rule 1", "antes": None, "depois": "comeca_com: Pleito <acolhido> & pago; tipo: ACORDO"}
    ]


def test_trying_a_retention_counts_the_bodies_that_it_would_erase(court, clock, api):
    court.treat()
    clock.advance(days=8)
    drafted = api.post(URL, {"familia": "retencao", "conteudo": {"dias": 7}}).json()
    assert api.post(f"{URL}{drafted['id']}/testar/").json()["corpos_a_apagar"] == 1


def test_a_newer_national_table_is_loaded_once(court, tmp_path):
    path = tmp_path / "tpu.csv"
    path.write_text("code;parent_code;name\n16001;456;Nova causa\n")
    assert "Drafted" in _run("cjur_load_table", path, "--draft")
    assert court.treat("", code=16001).result["tipo"] == "NAO_SENTENCA"
    assert "16001: new -> EXTINCAO_SEM_MERITO" in _run("cjur_load_table", path)
    assert court.treat("", code=16001).sentence.outcome == "EXTINCAO_SEM_MERITO"
    assert "has all of this" in _run("cjur_load_table", path)
    assert configuring.in_force("codigos").version == 3
    with pytest.raises(CommandError, match="No such file"):
        _run("cjur_load_table", tmp_path / "absent.csv")


def test_a_program_drafts_a_national_table(court, clock):
    def draft(content):
        return configuring.draft_national_table(content, actor=SYSTEM, now=clock.now)

    assert 16001 in draft(b"code,outcome\n16001,ACORDO").content["julgamentos"]["ACORDO"]
    assert draft(b"code,outcome\n466,ACORDO") is None


@pytest.mark.parametrize(("more", "version"), [("", 1), ("16001;456\n", 2)])
def test_new_codes_that_get_no_meaning_are_named(court, tmp_path, more, version):
    path = tmp_path / "tpu.csv"
    path.write_text(f"code;parent_code\n219;385\n16003;385\n16004;16003\n16005;99999\n16006\n{more}")
    output = _run("cjur_load_table", path)
    named = [line.partition(":")[0] for line in output.splitlines() if "left out" in line]
    assert named == ["16003", "16004", "16005", "16006"]
    assert "has all of this" not in output
    assert configuring.in_force("codigos").version == version
