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
