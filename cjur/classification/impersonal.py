"""Restates an impersonal or roundabout ruling ("a ação é julgada procedente") in the usual first person.

The same words also recall old rulings, so they count only where the judge is concluding or cites the ground.
"""

import re

from cjur.classification import grounds
from cjur.classification.grounds import CASE, IN_PART, THEREFORE
from cjur.classification.outcomes import Reading

CLAIM = (
    r"(?:[oa]s? (?:presentes? )?(?:pedidos?|acao|demanda|pretensao)(?: (?:inicia(?:l|is)|autora(?:l|is)))?)"
)
_RESULT = rf"(?:{IN_PART} )?(?:im)?procedentes?(?:,? (?:apenas )?em parte)?"
_CONCLUDING = rf"\b(?P<lead>(?:{THEREFORE}),? )"
_RESTATEMENTS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (
            rf"{_CONCLUDING}(?P<claim>{CLAIM}) (?:e|sao|ficam?|restam?|vao|vai) julgad[oa]s? "
            rf"(?P<result>{_RESULT})",
            r"\g<lead>julgo \g<result> \g<claim>",
        ),
        (
            rf"{_CONCLUDING}(?P<denied>im|nao )?procedem? (?P<part>{IN_PART} )?(?={CLAIM}(?:[.,]|$))",
            r"\g<lead>julgo \g<part>\g<denied>procedente ",
        ),
        (
            rf"(?<=, )(?:(?:esta|resta) )?(?=extint[oa] [oa] (?:presente )?{CASE}\w*,? "
            r"(?:n[oa]s? (?:termos|forma)|com (?:base|fulcro|fundamento)) [dn]o art\w{0,4} ?(?:485|487|924)\b"
            r"[^.]{0,30}(?:cpc|processo civil)(?:\.|$))",
            "julgo ",
        ),
        (
            rf"\b(?:dou|dando) (?P<claim>{CLAIM}) por (?P<result>{_RESULT})",
            r"julgo \g<result> \g<claim>",
        ),
        (rf"\b(?P<result>{_RESULT})[^.;]{{0,30}}, e assim [oa]s? julgo\b", r"julgo \g<result> "),
        (
            rf"(?P<lead>\b(?:{THEREFORE}),(?:[^.,]{{0,80}},)? )(?:sao|e|ficam?) julgad[oa]s? (?={_RESULT})",
            r"\g<lead>julgo ",
        ),
        (
            r"\bdou (?:(?P<part>parcial )|integral )?acolh(?:ida|imento) (?:a(?=os? )|(?=a ))",
            r"acolho \g<part>",
        ),
        (r"\bdou (?P<part>parcial )?(?:total )?procedencia a(?=os? | )", r"julgo \g<part>procedente "),
        (rf"\bficam?, \w+, julgad[oa]s? (?={_RESULT})", "julgo "),
        (r"\b(fica|ficando) extinta(?= a presente (?:execucao|acao|demanda))", r"\1 extinto"),
        (r"\barquivo(?= a (?:presente )?reclama)", "arquive-se"),
        (r"\bdecido,? (?=pela (?:\w+ )?(?:im)?procedencia)", "dou "),
        (r"\bnao acolho nenhum dos(?= pedidos)", "rejeito todos os"),
        (
            r"\bdou (?:(?P<case>[oa] (?:presente )?\w+) por (?:extint|encerrad|find)[oa]"
            r"|por (?:encerrad|find)[oa] (?P<named>[oa] (?:presente )?\w+))"
            r"(?=,? (?:com|sem) (?:\w+ ){0,2}merito)",
            r"extingo \g<case>\g<named>",
        ),
        (r"\bnego procedencia a(?=os? | )", "julgo improcedente "),
        (r"\bnao resolvo(?= o merito)", "deixo de resolver"),
        (r"\bencerro(?= o (?:presente )?(?:processo|feito),? (?:com|sem) (?:\w+ ){0,2}merito)", "extingo"),
        (r"\b(?:defiro|acolho)(?= (?:o pedido de|a) desistencia\b[^.]{0,120}\b(?:485|267)\b)", "homologo"),
        (r"\bindefiro(?= os? pedidos?(?: inicia(?:l|is))?,[^.]{0,80}\b(?:487|269),? i\b)", "rejeito"),
        (r"\b(?:julgo|declaro|dou por) homologad[oa]s?\b", "homologo"),
        (r"\bjulga-l(?=[oa]s? )", "julgar-"),
        (r"\bdecide-se pel(?=o arquivamento|a extincao)", "determino "),
        # Minutes set out the terms, and then approve them in two words.
        (r"(?<=\. )(?:acordo|conciliacao) homologad[oa](?=\.|$)", "homologo o acordo"),
    ]
]


VERDICT = rf"{CLAIM} (?:(?:e|sao) (?P<result>{_RESULT})|(?P<denied>im|nao )?procedem?(?P<part> {IN_PART})?)"
# The reasons of a sentence open with its result, in a sentence of their own.
_VERDICT = re.compile(rf"(?:^|(?<=[.\]] ))(?:no merito,? )?{VERDICT}(?=\.|$)")

CONCLUSION = "dispositivo.conclusao"


def read_conclusion(text: str) -> Reading | None:
    """Read "No mérito, a ação é procedente", for a text that was cut before its ruling."""
    if not (verdict := _VERDICT.search(text)):
        return None
    stated = verdict["result"] or f"{verdict['denied'] or ''}procedente{verdict['part'] or ''}"
    result = grounds.RESULT.match(stated)
    assert result is not None
    return Reading(grounds.result_of(result), CONCLUSION)


def restate(text: str) -> str:
    for pattern, replacement in _RESTATEMENTS:
        text = pattern.sub(replacement, text)
    return text
