import pytest

from cjur.classification.by_text import read_text
from cjur.classification.outcomes import Outcome

ENDINGS = [
    "Homologo a desistência d{}",
    "Homologa-se a desistência d{}",
    "Homologada a desistência d{}",
    "Homologo a renúncia d{}",
    "Declaro extinta {}",
    "Julgo extinta {}",
    "Extingo {}",
]


@pytest.mark.parametrize("ending", ENDINGS)
def test_an_ending_is_a_sentence_only_if_it_is_of_the_case(ending):
    assert read_text(ending.format("a ação")).is_sentence
    for unknown in ("a acareação", "a intervenção do assistente", "a Cooperativa Beta"):
        reading = read_text(ending.format(unknown))
        assert (reading.is_sentence, reading.unstated) == (False, True), unknown


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize(
    "frame",
    [
        "{}, nos termos do art. 485, VIII.",
        "{}. Arquivem-se.",
        "{}. Custas pela autora.",
        "SENTENÇA Vistos. {}.",
    ],
)
def test_the_marks_of_a_sentence_settle_what_an_unknown_object_is(frame, ending):
    reading = read_text(frame.format(ending.format("a usucapião")))
    assert reading.is_sentence


def test_a_second_ruling_on_the_case_settles_it_too():
    text = "Homologo a desistência da acareação e julgo procedente o pedido."
    assert read_text(text).outcome == Outcome.PROCEDENTE


def test_the_publication_of_a_doubted_ending_alerts():
    reading = read_text("Remetido ao DJE - Teor do ato: Homologo a desistência da Cooperativa Beta.")
    assert (reading.is_sentence, reading.echo) == (False, Outcome.NAO_SENTENCA)


@pytest.mark.parametrize(
    "title", ["Julgado procedente o pedido", "Homologado o acordo", "Extinto o processo"]
)
@pytest.mark.parametrize(
    "order", ["requeira o credor o que de direito", "digam as partes", "subam os autos", "vista ao réu"]
)
def test_a_result_that_leads_to_the_next_step_is_left_for_a_person(title, order):
    assert read_text(title).is_sentence
    reading = read_text(f"{title}, {order}.")
    assert (reading.is_sentence, reading.unstated) == (False, True)


def test_a_divorce_granted_at_the_outset_is_left_for_a_person():
    reading = read_text("Decreto liminarmente o divórcio das partes. Cite-se o réu.")
    assert (reading.is_sentence, reading.unstated) == (False, True)
