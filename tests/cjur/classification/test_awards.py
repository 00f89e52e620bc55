import pytest

from cjur.classification.by_text import read_text

PLAIN = "Condeno a ré"
FORMS = [
    "Condeno a Alfa Ltda",
    "Condeno, ainda, a requerida",
    "Condeno solidariamente as rés",
    "Decido condenar a reclamada",
    "Fica a ré condenada",
    "Fica condenada a parte ré",
    "Ficam os réus solidariamente condenados",
    "O requerido fica, pois, condenado",
    "A ré não contestou. Condeno-a",
    "O réu é revel. Assim, condeno-o, portanto,",
    "Os requeridos confessaram a dívida; condeno-os",
]
# Whom these condemn is not plain.
UNCLEAR = [
    "Condeno-a",
    "O réu nada deve ao autor. Condeno-o",
    "A ré juntou o contrato. Condeno-o",
    "Condeno solidariamente a Alfa e a Beta",
]
GRANTED = "PROCEDENTE"
FRAMES = {
    "{} a pagar R$ 700,00. Resolvo o mérito.": GRANTED,
    "{} a pagar R$ 700,00, na forma do art. 487, I, do CPC.": GRANTED,
    "{} ao pagamento do conserto. Julgo improcedente o pedido de dano moral.": "PARCIALMENTE_PROCEDENTE",
    "{} a restituir o sinal.": "review",
    "{} ao pagamento de multa por ato atentatório.": "silent",
    "Julgo improcedente o pedido. {} ao pagamento das custas.": "IMPROCEDENTE",
    'Consta da sentença: "{} a pagar R$ 700,00". Apresente o credor a planilha.': "silent",
}


def verdict(text):
    reading = read_text(text)
    return reading.outcome if reading.is_sentence else "review" if reading.unstated else "silent"


@pytest.mark.parametrize("form", [PLAIN, *FORMS])
def test_an_award_reads_alike_in_any_of_its_forms(form):
    assert {frame: verdict(frame.format(form)) for frame in FRAMES} == FRAMES


@pytest.mark.parametrize("form", UNCLEAR)
@pytest.mark.parametrize("ending", [".", ", na forma do art. 487, I, do CPC.", ". Resolvo o mérito."])
def test_an_award_against_someone_unclear_is_left_for_a_person(form, ending):
    assert read_text(f"{form} a pagar R$ 700,00{ending}").unstated


@pytest.mark.parametrize("form", [*UNCLEAR, "Fica o autor condenado", "Condeno, ainda, a parte autora"])
def test_an_order_that_may_be_against_the_claimant_grants_no_part_of_the_claim(form):
    assert verdict(f"Julgo improcedente o pedido. {form} a devolver o que levantou.") == "IMPROCEDENTE"


@pytest.mark.parametrize(
    "form",
    [
        "Ficou a ré condenada",
        "A ré foi condenada",
        "Não fica a ré condenada",
        "A ré não fica condenada",
        "Requer que fique a ré condenada",
        "Caso não cumpra a ordem, a ré fica condenada",
    ],
)
def test_an_award_that_is_past_denied_or_asked_for_troubles_nobody(form):
    assert verdict(f"{form} a pagar R$ 700,00.") == "silent"
