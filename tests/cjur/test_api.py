import pytest
from drf_spectacular.generators import SchemaGenerator

from tests.cjur.court import CNJ, DENIED, OTHER_CNJ, STAGES

URL = "/api/v1/cjur/"


def test_a_processing_is_answered_in_the_specifications_names(court, api_as):
    court.treat(code=219)
    court.treat("Conclusos para sentença", code=51)
    plain, row = api_as("legal").get(f"{URL}processamentos/").json()["results"]
    assert (row["chave_de_idempotencia"], row["estado"], row["motivo"]) == ("cjur:e1", "concluido", None)
    assert [effect["etapa"] for effect in row["efeitos"]] == STAGES
    assert row["sentenca"].items() >= {
        ("tipo", "PROCEDENTE"),
        ("origem", "codigo_nacional"),
        ("codigo_nacional", 219),
        ("movimentacao_id", "m1"),
        ("ocorrida_em", "2027-03-01T09:00:00-03:00"),
        ("versao_regra", "codigos.1+texto.13+frases.1"),
    }
    assert plain["sentenca"] is None and plain["revisao"] is None


def test_the_list_filters_by_its_main_fields(court, api, django_assert_max_num_queries):
    court.treat()
    court.treat(DENIED, code=220, cnj=OTHER_CNJ)
    court.treat("Sentença proferida")
    court.take()

    def found(**query):
        with django_assert_max_num_queries(5):
            return [row["evento"] for row in api.get(f"{URL}processamentos/", query).json()["results"]]

    assert found(evento="e2") == found(sentenca="IMPROCEDENTE") == found(cnj="90000021120268190999") == ["e2"]
    assert found(estado="novo") == found(state="novo") == ["e4"]
    assert found(em_revisao=True) == ["e3"]
    assert (len(found(desde="2027-03-01")), found(ate="2027-02-28")) == (4, [])
    for query in ({"estado": "x"}, {"cnj": "1"}, {"desde": "x"}):
        assert api.get(f"{URL}processamentos/", query).status_code == 400


def test_a_process_has_a_null_sentence_until_one_comes(court, api):
    court.treat("Conclusos para sentença")
    assert api.get(f"{URL}processos/90000013120268260999/").json() == {
        "cnj": CNJ,
        "sentenca": None,
        "sentencas": [],
    }
    assert [api.get(f"{URL}processos/{number}/").status_code for number in (OTHER_CNJ, "1")] == [404, 400]


def test_staff_overrule_and_retry_through_the_api(court, hub, api):
    hub.add_fault("down")
    url = f"{URL}processamentos/{court.treat().pk}/"
    assert [api.post(f"{url}reprocessar/").status_code for _ in range(2)] == [200, 409]
    assert api.post(f"{url}revisar/", {"tipo": "GANHOU", "motivo": "x"}).status_code == 400
    assert (
        api.post(f"{url}revisar/", {"tipo": "ACORDO", "motivo": "x"}).json()["sentenca"]["origem"]
        == "revisao"
    )
    court.work()
    assert [effect["resultado"]["revisao"] for effect in hub.effects()] == [1] * 4 + [2] * 4


@pytest.mark.parametrize(
    ("method", "path"),
    [
        ("get", name)
        for name in ("processamentos", "entregas", "configuracoes", "visao-geral", f"processos/{CNJ}")
    ]
    + [("post", name) for name in ("processamentos/1/revisar", "configuracoes", "configuracoes/1/publicar")],
)
def test_other_roles_are_kept_out(api_as, method, path):
    assert getattr(api_as("operator"), method)(f"{URL}{path}/").status_code == 403


def test_an_overruling_does_not_undo_one_that_its_sender_has_not_seen(court, api):
    address = f"{URL}processamentos/{court.treat().pk}/"
    first, second = (
        api.post(f"{address}revisar/", {"tipo": outcome, "tipo_visto": "PROCEDENTE", "motivo": "Lida"})
        for outcome in ("ACORDO", "NAO_SENTENCA")
    )
    assert (first.status_code, second.status_code) == (200, 409)
    assert api.get(address).json()["sentenca"]["tipo"] == "ACORDO"


def test_the_overview_counts_and_keeps_its_published_contract(court, hub, api, settings):
    settings.SLC_CJUR_MAX_ATTEMPTS = 1
    court.treat()
    hub.add_fault("down")
    court.treat("Sentença proferida")
    court.post(court.event(), versao="2")
    overview = api.get(f"{URL}visao-geral/").json()
    assert overview["processamentos"] == {"novo": 0, "em_andamento": 0, "concluido": 1, "falho": 1}
    counts = [
        "tentativas_esgotadas",
        "revisoes_abertas",
        "efeitos_pendentes",
        "entregas",
        "entregas_recusadas",
    ]
    assert [overview[name] for name in counts] == [1, 1, 4, 3, 1]
    assert {kind for kind, count in overview["sentencas"].items() if count == 1} == {"PROCEDENTE", "OUTRA"}
    assert [row["prazo_indicativo_em"] for row in overview["proximos_prazos"]] == ["2027-03-08", "2027-03-15"]
    contract = SchemaGenerator().get_schema(public=True)["components"]["schemas"]["Overview"]
    assert set(contract["required"]) == set(overview)
    for name in ("processamentos", "sentencas", "versoes"):
        assert set(contract["properties"][name]["required"]) == set(overview[name])
