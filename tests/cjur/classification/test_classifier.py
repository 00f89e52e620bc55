import io

import pytest
from django.core.management import CommandError, call_command

from cjur.classification.classifier import Phrase, Phrases, classify
from cjur.classification.codes import NATIONAL_TABLE
from cjur.classification.outcomes import Outcome

UNSTATED, DISAGREE = ("resultado_nao_informado",), ("codigo_e_texto_divergem",)
REVISED = "Acolho os embargos de declaração, com efeitos infringentes, para julgar improcedente o pedido."


@pytest.mark.parametrize(
    ("code", "text", "outcome", "origin", "doubts"),
    [
        (219, "Procedência", "PROCEDENTE", "codigo_nacional", ()),
        (446, "Segurança", "IMPROCEDENTE", "codigo_nacional", ()),
        (12451, "Procedência", "OUTRA", "codigo_nacional", ()),
        (466, "", "ACORDO", "codigo_nacional", ()),
        (219, "Sentença condenatória", "PROCEDENTE", "codigo_nacional", ()),
        (219, "Julgo improcedente o pedido.", "PROCEDENTE", "codigo_nacional", DISAGREE),
        (219, "Juntada de petição", "PROCEDENTE", "codigo_nacional", DISAGREE),
        (198, "Embargos de declaração acolhidos", "NAO_SENTENCA", "codigo_nacional", ()),
        (198, REVISED, "NAO_SENTENCA", "codigo_nacional", UNSTATED),
        (None, f"Embargos de Declaração Acolhidos - {REVISED}", "NAO_SENTENCA", "texto", UNSTATED),
        (237, "Julgo procedente o pedido.", "NAO_SENTENCA", "codigo_nacional", DISAGREE),
        (12187, "Julgo improcedente o pedido.", "IMPROCEDENTE", "texto", ()),
        (12187, "Homologada a decisão do juiz leigo", "OUTRA", "codigo_nacional", UNSTATED),
        (385, "Julgo procedente o pedido.", "PROCEDENTE", "texto", ()),
        (193, "Ver documento", "NAO_SENTENCA", "texto", UNSTATED),
        (1050080, "Julgo procedente o pedido.", "PROCEDENTE", "texto", ()),
        (1050080, "Conclusos para sentença", "NAO_SENTENCA", "texto", ()),
        (11010, "Julgo procedente o pedido.", "PROCEDENTE", "texto", DISAGREE),
        (None, "Sentença proferida", "OUTRA", "texto", UNSTATED),
    ],
)
def test_a_code_that_names_an_outcome_decides_and_otherwise_the_text(code, text, outcome, origin, doubts):
    found = classify(text, code, table=NATIONAL_TABLE, phrases=Phrases())
    assert (found.outcome, found.origin, found.doubts) == (outcome, origin, doubts)


def test_a_local_phrase_comes_before_the_text_rules_and_after_the_code():
    phrases = Phrases((Phrase("Pleito ACOLHIDO", Outcome.PROCEDENTE),))
    found = classify("01/03 - pleito acolhido (ev. 9)", None, table=NATIONAL_TABLE, phrases=phrases)
    assert (found.outcome, found.rule) == ("PROCEDENTE", "frase.1")
    assert classify("Pleito acolhido", 220, table=NATIONAL_TABLE, phrases=phrases).outcome == "IMPROCEDENTE"


@pytest.mark.parametrize("stamp", ["Autos nº 0001234-56.2020.8.26.0100.", "12 de março de 2024 às 14h32 -"])
def test_a_local_phrase_finds_a_sentence_past_a_stamp_and_hides_none(stamp):
    phrases = Phrases(
        (Phrase("Pleito acolhido", Outcome.PROCEDENTE), Phrase("Despejo", Outcome.NAO_SENTENCA))
    )
    texts = [f"{stamp} Pleito acolhido", f"{stamp} Despejo - Julgo improcedente o pedido."]
    rules = [classify(text, None, table=NATIONAL_TABLE, phrases=phrases).rule for text in texts]
    assert rules == ["frase.1", "dispositivo.merito"]


def test_the_built_in_codes_are_those_of_the_national_table(reference_rows):
    judgments = {int(row["code"]): row["outcome"] for row in reference_rows("tpu_julgamento.csv")}
    ours = {code: outcome for outcome, codes in NATIONAL_TABLE.julgamentos.items() for code in codes}
    assert ours == judgments
    movements = {int(row["code"]) for row in reference_rows("tpu_movimentos.csv")}
    assert NATIONAL_TABLE.outros_atos == movements - set(judgments)


def _evaluate(path, *flags):
    output = io.StringIO()
    call_command("cjur_evaluate", path, *flags, stdout=output)
    return [" ".join(line.split()) for line in output.getvalue().splitlines()]


def _labelled(folder, labels):
    path = folder / "labels.jsonl"
    path.write_text(
        "".join(f'{{"texto": "{text}", "outcome": "{kind}"}}\r\n\n' for text, kind in labels), "utf-8"
    )
    return path


def test_the_evaluation_gives_the_documented_figures(shared):
    lines = _evaluate(shared / "cjur" / "dev.jsonl")
    assert "held-out third rules 158 0.978 (44/45) 1.000 (44/44) 1.000 (44/44)" in lines
    assert "the rest rules 276 1.000 (89/89) 1.000 (89/89) 1.000 (89/89)" in lines
    # The data set's own notes give this figure for the baseline.
    assert "all baseline 434 0.559 (85/152) 0.639 (85/133) -" in lines


def test_the_evaluation_counts_misses_false_alarms_and_wrong_outcomes(tmp_path):
    labels = [
        ("Julgo procedente o pedido", "PROCEDENTE"),
        ("Julgo procedente a ação", "IMPROCEDENTE"),
        ("Julgo improcedente a ação", "NAO_SENTENCA"),
        ("Juntada", "ACORDO"),
        ("Conclusos", "ACORDO"),
    ]
    path = _labelled(tmp_path, labels)
    assert "all rules 5 0.667 (2/3) 0.500 (2/4) 0.250 (1/4)" in _evaluate(path)
    path.write_text('\n{"texto": "x"}')
    with pytest.raises(CommandError, match=r"Line 2: .*outcome"):
        _evaluate(path)


def test_the_evaluation_counts_what_alerts_nobody_and_what_goes_to_review(tmp_path):
    labels = [
        ("Julgo procedente o pedido", "PROCEDENTE"),
        ("Sentença proferida", "OUTRA"),
        ("Foi homologado o acordo", "ACORDO"),
        ("Conclusos", "ACORDO"),
        ("Juntada", "NAO_SENTENCA"),
        ("Julgo improcedente a ação", "NAO_SENTENCA"),
        ("Remetido ao DJE - Teor do ato: julgo procedente o pedido", "NAO_SENTENCA"),
    ]
    assert "all 0.250 (1/4) 0.500 (2/4) 0.333 (1/3)" in _evaluate(_labelled(tmp_path, labels), "--alerts")
