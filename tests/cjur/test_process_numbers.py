from cjur import process_numbers
from tests.cjur.court import CNJ


def test_the_sample_numbers_get_their_verdicts(reference_rows):
    rows = reference_rows("cnj_numeros.csv")
    assert len(rows) == 62
    verdicts = [(row["numero"], process_numbers.parse(row["numero"]) is not None) for row in rows]
    assert verdicts == [(row["numero"], row["valid"] == "true") for row in rows]


def test_a_number_is_answered_with_its_punctuation():
    assert process_numbers.parse(" 90000013120268260999\n") == CNJ
    assert process_numbers.parse(CNJ.replace("9", "９")) is None
