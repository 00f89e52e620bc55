"""Tells a decision on embargos de declaração, which clarifies a sentence and may change its result."""

from cjur.classification.appeals import AFTER_AN_APPEAL
from cjur.classification.citations import LEAD_LENGTH, is_disowned
from cjur.classification.claims import OBJECT_LENGTH
from cjur.classification.grounds import words
from cjur.classification.outcomes import Outcome, Reading

_DEFECT = r"(?:omiss(?:ao|oes)|contradic(?:ao|oes)|obscuridades?|erro material)"
_DECIDED = words(
    r"(?:conheco|acolho|rejeito|desacolho|provejo|provimento|acolhimento|julgo)\b[^.]{0,70}?"
    r"\b(?:embargos (?:de )?declara|aclaratorios|declaratorios)",
    r"(?:embargos (?:de )?declara\w+|aclaratorios)\b[^.]{0,120}?\b(?:acolho|rejeito|nego|dou)-",
    # Other embargos say what they are against, and these are known by the defect that they claim.
    r"(?:acolho|conheco|rejeito|julgo)\b[^.]{0,40}\bembargos\b(?! (?:a|ao|d[eo]|monitorios) )"
    rf"[^.]{{0,120}}\b{_DEFECT}",
    r"(?:acolho|acolhendo|atribuo|confiro)\b[^.]{0,60}\befeitos? (?:infringente|modificativo)",
    r"(?:embargos (?:de )?declara\w+|aclaratorios),? e (?:\w+,? ){0,4}(?:acolho|rejeito)",
    r"(?:corrijo|retifico|sano)\b[^.]{0,60}\b(?:erro material|(?<!por )(?<!esta )sentenca|dispositivo)",
)
# A sentence may warn against embargos to come, or dispose of those against an earlier order.
_OTHERS = words(
    r"(?:eventuais|futuros) embargos",
    r"declara\w+ (?:\w+ )?(?:contra|em face d) ?a (?:decisao )?"
    r"(?:liminar|saneadora|de saneamento|interlocutoria)",
    r"declara\w+ (?:\w+ )?(?:contra |em face d)o despacho|erro material (?:\w+ )?[dn]o despacho",
)
_NEW_RESULT = words(
    r"(?:julg(?:o|ar|ando)|homolog(?:o|ar|ando)|extin(?:go|guir|guindo)) "
    r"(?![^.]{0,50}\b(?:embargos(?! a execucao| do devedor| de terceiro)|declaratorios|aclaratorios)\b)"
    r"(?:[^.]{0,30}?(?:procedente|extint|acordo|transacao|desistencia)|[oa] (?:processo|feito|execucao))",
    r"(?:anul(?:o|ar|ando)|torn(?:o|ar|ando) sem efeito) a (?:r )?sentenca",
)
_OWN_RULING = words(rf"(?=(?:julgo|homologo|extingo) )(?:{_NEW_RESULT.pattern})")
_UPHELD = words(
    r"(?<!nao )(?<!nao os )(?<!de )acolh|(?:dou|dar)(?:-lhes)? (?:parcial )?provimento|provejo",
    r"julgo(?:-os)? (?:parcialmente )?procedentes|atribuo|confiro|corrijo|retifico|sano\b",
)

REVISION = "dispositivo.sentenca_alterada"


def read_declaration(text: str) -> Reading | None:
    """Embargos that are upheld and rule on the case anew are left for a person, who may overrule."""
    for decided in _DECIDED.finditer(text):
        if (
            _OTHERS.search(text, decided.start(), decided.end() + OBJECT_LENGTH)
            or "prejudicados" in decided[0]
        ):
            continue
        upheld = _UPHELD.search(text, decided.start())
        if upheld and _NEW_RESULT.search(text, upheld.end()):
            return Reading(Outcome.NAO_SENTENCA, REVISION, unstated=True)
        if _goes_on_to_rule(text, decided.end()):
            return AFTER_AN_APPEAL
        return Reading(Outcome.NAO_SENTENCA, "dispositivo.embargos_de_declaracao")
    return None


def _goes_on_to_rule(text: str, start: int) -> bool:
    """The embargos may have been against an earlier order, with the sentence still to give."""
    ruling = _OWN_RULING.search(text, start)
    return bool(ruling and not is_disowned(text, ruling.start(), LEAD_LENGTH))
