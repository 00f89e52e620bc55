import pytest

from cjur.classification.by_text import read_text

WON, LOST, IN_PART = "PROCEDENTE", "IMPROCEDENTE", "PARCIALMENTE_PROCEDENTE"
# How each wording goes for whoever filed the embargos.
WORDINGS = {
    "Acolho os {}.": WON,
    "Acolhidos os {}": WON,
    "{} acolhidos": WON,
    "Julgo procedentes os {}.": WON,
    "Julgados procedentes os {}": WON,
    "Rejeito os {}.": LOST,
    "Rejeitados os {}": LOST,
    "Não acolhidos os {}": LOST,
    "{} rejeitados": LOST,
    "{} julgados improcedentes": LOST,
    "Julgo improcedentes os {}.": LOST,
    "Cuida-se de {}. Decido. Rejeito os embargos.": LOST,
    "Cuida-se de {}. Decido. Julgo improcedentes os presentes embargos.": LOST,
    "Acolho em parte os {}.": IN_PART,
    "Acolhidos em parte os {}": IN_PART,
    "Conheço dos {} e, no mérito, acolho-os.": WON,
    "Conheço dos {} e dou-lhes provimento.": WON,
    "Dou integral provimento aos {}.": WON,
    "Conheço dos {} da reclamada e os rejeito.": LOST,
    "Conheço dos {} para, no mérito, rejeitá-los.": LOST,
    "Decido conhecer dos {} e negar-lhes provimento.": LOST,
    "Nego provimento aos presentes {}.": LOST,
    "Conheço dos {} e os acolho em parte.": IN_PART,
    "Conheço dos {} para acolhê-los parcialmente.": IN_PART,
    "Conheço dos {} e dou-lhes parcial provimento.": IN_PART,
    "Decido dar provimento parcial aos {}.": IN_PART,
}


def outcomes(kind):
    return {wording: read_text(wording.format(f"embargos {kind}")).outcome for wording in WORDINGS}


@pytest.mark.parametrize(
    "kind",
    ["à execução", "à execução fiscal", "à penhora", "à arrematação", "do executado", "de terceiros"],
)
def test_whoever_files_embargos_against_an_enforcement_is_the_claimant(kind):
    assert outcomes(kind) == WORDINGS


@pytest.mark.parametrize("kind", ["monitórios", "à monitória", "à ação monitória", "ao mandado monitório"])
def test_embargos_against_a_payment_order_go_the_other_way_for_the_claimant(kind):
    opposite = {WON: LOST, LOST: WON, IN_PART: IN_PART}
    assert outcomes(kind) == {wording: opposite[outcome] for wording, outcome in WORDINGS.items()}


@pytest.mark.parametrize("kind", ["de declaração", "declaratórios", "infringentes"])
def test_embargos_that_are_an_appeal_give_no_sentence(kind):
    assert set(outcomes(kind).values()) == {"NAO_SENTENCA"}


def test_no_ruling_on_embargos_of_an_unnamed_kind_is_lost():
    readings = {wording: read_text(wording.format("embargos")) for wording in WORDINGS}
    assert [wording for wording, reading in readings.items() if not reading.alerts] == []
    assert readings["Rejeito os {}."].rule == "dispositivo.embargos_sem_especie"
    assert not readings["Rejeito os {}."].is_sentence


@pytest.mark.parametrize(
    "text",
    [
        "Recebo os embargos, sem efeito suspensivo. Ao embargado.",
        "Rejeito os embargos, pois não há omissão.",
        "Rejeito os embargos e mantenho a decisão tal como lançada.",
        "Rejeito os embargos opostos contra o despacho de fls. 12.",
        "Não acolho os embargos, que só buscam rediscutir a causa.",
        "Rejeito os embargos. É como voto.",
        "O exequente requer: a) intimar o devedor; b) rejeitar os embargos.",
        "Nos embargos à execução, a credora juntou cálculos; rejeito-os.",
        "Conheço dos embargos de declaração opostos nos embargos à execução e os rejeito.",
        "Dou provimento ao agravo de petição para dar provimento aos embargos à execução.",
    ],
)
def test_embargos_that_end_no_case_trouble_nobody(text):
    assert not read_text(text).alerts
