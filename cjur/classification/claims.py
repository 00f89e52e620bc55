"""Reads a ruling on the claim itself: which way it went, and that its object is the claim."""

import re
from collections.abc import Callable
from itertools import pairwise

from cjur.classification import embargos, grounds
from cjur.classification.grounds import IN_PART, THEREFORE, WRIT, words
from cjur.classification.outcomes import Outcome, Reading

# How far from a verb or a result its object may lie.
OBJECT_LENGTH = 70

_REQUEST = r"(?:pedidos?|pretens(?:ao|oes)|pleitos?|acao|demanda)\b"
_CLAIM = (
    rf"{_REQUEST}"
    r"(?! (?:de|da|do|para) (?!indeniz|condena|cobranca|despejo|autor|parte autora|inicial|reclama|embargante"
    r"|peticao inicial|(?:presente )?(?:acao|demanda)\b|presente reclama))"
)
# "Acolho o pedido" answers any request. These words show that it is the claim itself.
_MAIN_CLAIM = words(
    r"(?:inicia(?:l|is)|exordial|487|269|autora(?:l|is)|monitoria|condenar|condeno|sucumbencia)\b",
    r"(?:resol\w+|julgamento|com \w+) (?:d?[eo] )?merito",
)
# These speak for all that was asked, so they need no such words.
_WHOLE_CLAIM = words(r"todos os pedidos(?! d[ea] )|(?<=a )(?:presente )?(?:acao|demanda)\b(?! d[aeo])")
_ALL_CLAIMS = re.compile(
    r" os pedidos(?:$|,| (?:\w+ )?[dn]a (?:presente )?(?:reclamacao|reclamatoria|acao|demanda)\b"
    r"| (?!.*\b(?:fls?|peticao)\b)(?:.{0,120} )?(?:em face d|contra |para (?:$|condenar)|condenando))"
)
_CONCLUDING = words(THEREFORE, r"no merito|decido")
_ON_THE_MERITS = words(r"(?:resolv\w+ o|com (?:resolucao|julgamento|exame) d[eo]) merito")
# The words that open a sentence, where a request needs no other sign of being the claim.
_OPENS_A_SENTENCE = re.compile(
    r"^(?:prolatada |proferida )?sentenca(?: proferida| prolatada| de revelia)? - |\bseguinte sentenca:"
    r"|\bpass\w+ a sentenciar"
)
_OBJECT = re.compile(
    rf"[ ,]*(?P<part>{IN_PART}|parte(?= d))?[ ,]*"
    r"(?:(?:\w+mente|em definitivo|no merito|pois|portanto|todos|de plano|na integra)[ ,]+)?"
    r"(?:d?[oa]s? )?(?:presentes? |demais ?)?"
    rf"(?:(?P<writ>{WRIT})|(?P<claim>{_CLAIM}|(?<=os demais)(?=,))|(?P<request>{_REQUEST})"
    rf"|embargos {embargos.KIND}"
    r"|(?P<other>habeas corpus|recuperacao judicial))"
)
DEFENDANT = r"(?:partes? )?(?:re|reu|res|reus|(?:requerid|reclamad|demandad|promovid|acionad)[oa]s?)\b"
CLAIMANT = r"(?:partes? )?(?:autor|requerente|reclamante|demandante|promovente|exequente|embargante)"
_AWARD = re.compile(
    rf" [oa]s? (?!{CLAIMANT}|(?:partes? )?vencid)"
    r"[^;]{1,60}? (?:a (?:pagar|restituir|devolver|indenizar|ressarcir|restabelecer|conceder|implantar"
    r"|revisar|averbar|recalcular)"
    r"|[an]o pagamento)(?![^;]{0,60}\b(?:custas|despesas|honorarios|multa|ma-? ?fe|sucumb))"
)
_AS_ASKED = re.compile(
    r" os? pedidos? (?:\w+ )?(?:[dn]a (?:peticao )?)?(?:inicia(?:l|is)|exordial)\b(?! d[aeo] )"
)
# A phrase such as "confirmando a liminar" tells what follows from a result, and holds no object of it.
_CONSEQUENCE = re.compile(r",? (?:\w+ndo|(?:confirm|revog|ratific|cass)ad[oa]s?|mantid[oa]s?)\b")
# A company's name may end the period: its full stop is lost with those of other abbreviations.
_END_OF_OBJECT = re.compile(
    r"[,;]| e | para | confirm| torn| com | cumulad| (?:quanto|como) [oa] | ltda (?![dn][aeo]s? )"
)
_ASIDE = re.compile(r"^,(?: (?![oa]s? |para )[^,;]{1,160},)?(?= (?:d?[oa]s?|est[ea]s?) )")

# Rules for what tells who won, in a text that says elsewhere that it decides the claim.
AWARD, REFUSAL = "indicio.condenacao", "indicio.rejeicao"


def read_results(clause: str, results: list[re.Match[str]], context: str) -> Reading | None:
    """Read "procedente o pedido e improcedente a reconvenção" result by result."""
    outcomes, side = set(), None
    topic = context.partition(clause)[0].rpartition(".")[2]
    for match, following in pairwise([*results, None]):
        assert match is not None
        target = object_of_result(clause[match.end() : following.start() if following else None])
        if match is results[0] and re.match(r" [oa]s? ", clause):
            target = f"{clause[: match.start()]} {target}"
        # "Quanto à reconvenção, julgo-a procedente" names its object first.
        if match is results[0] and (has_pronoun(clause, topic) or target.endswith("impugnacao")):
            target = f"{topic} {target}"
        if grounds.is_on_an_incident(target):
            continue
        outcome = grounds.result_of(match)
        if grounds.SIDE_CLAIM.search(target):
            side = Reading(Outcome.OUTRA, "pedido_do_reu", unstated=True)
        elif grounds.ENFORCEMENT_OBJECTION.search(target):
            side = Reading(Outcome.OUTRA, "impugnacao")
        else:
            outcomes.add(embargos.for_the_claimant(outcome, target))
    if not outcomes:
        return side
    if grounds.CRIMINAL.search(clause) and not re.search(r"\bdespejo|locacao|indeniz", context):
        return Reading(Outcome.OUTRA, "penal")
    if grounds.ELECTORAL.search(clause):
        return Reading(Outcome.OUTRA, "eleitoral")
    if re.search(r"\bpara (?:\w+ ){0,3}(?:decretar|declarar)(?:,[^,]{0,60},)? a falencia\b", clause):
        return Reading(Outcome.OUTRA, "falencia")
    return Reading(outcomes.pop() if len(outcomes) == 1 else Outcome.PARCIALMENTE_PROCEDENTE, "merito")


def object_of_result(after_result: str) -> str:
    """Return what a result is said of, past an aside: "improcedente, pelo exposto, a exceção"."""
    if _CONSEQUENCE.match(after_result):
        return ""
    named = _ASIDE.sub("", after_result)[:OBJECT_LENGTH]
    return _END_OF_OBJECT.split(named)[0]


def has_pronoun(clause: str, topic: str) -> bool:
    """Tell whether a pronoun stands for the object: "julgo-a", "o julgo". `topic` ends with the verb."""
    return clause.startswith("-") or bool(re.search(r"\b[oa]s? julgo$", topic))


def read_finding(clause: str, context: str) -> Reading | None:
    """Read "dou pela procedência da ação". The same is said of arguments, so it must name the claim."""
    result = grounds.RESULT.match(clause.lstrip())
    if result and re.match(rf" d?[oa]s? (?:presentes? )?{_CLAIM}", clause.lstrip()[result.end() :]):
        return Reading(grounds.result_of(result), "merito")
    return None


def request_reader(*, granted: bool) -> Callable[[str, str], Reading | None]:
    """Build the reader of "acolho" and "concedo", or of "rejeito" and "denego"."""

    def read(clause: str, context: str) -> Reading | None:
        match = _OBJECT.match(clause)
        if not match:
            return None
        if match["other"] or (match["writ"] and re.search(r"habeas corpus|\bpaciente", context)):
            return Reading(Outcome.OUTRA, "outra")
        at_once = re.search(r"\bliminarmente", clause[: match.end()])
        if granted and re.search(r"\b(?:liminar|provisoria|cautelar)mente", clause[: match.end()]):
            return None
        if re.match(r",? (?:\w+ )?(?:(?:de )?liminar|em carater liminar)", clause[match.end() :]):
            return None
        if (match["claim"] or match["request"]) and not _is_the_claim(match, context):
            aside = grounds.INCIDENT.search(clause) or grounds.SIDE_CLAIM.search(clause)
            return None if granted or aside else Reading(Outcome.OUTRA, REFUSAL)
        if match["part"] or re.match(rf"[ ,]*{IN_PART}", clause[match.end() :]):
            outcome = Outcome.PARCIALMENTE_PROCEDENTE
        elif (match["writ"] or at_once) and re.search(
            rf"\b{grounds.NO_MERITS}|\bintempest|\bart\w* (?:485|6o?\b.{{0,15}}\b5o?\b)", clause
        ):
            return Reading(Outcome.EXTINCAO_SEM_MERITO, "extincao.sem_merito")
        else:
            outcome = embargos.for_the_claimant(
                Outcome.PROCEDENTE if granted else Outcome.IMPROCEDENTE, match[0]
            )
        return Reading(outcome, "seguranca" if match["writ"] else "rejeicao_liminar" if at_once else "pedido")

    return read


def _is_the_claim(match: re.Match[str], context: str) -> bool:
    clause = match.string
    lead, _, following = context.partition(clause)
    opening = lead.rpartition(".")[2]
    if _WHOLE_CLAIM.search(clause[: match.end() + 6]):
        return True
    named = clause[: match.end() + 40]
    if match["request"] and (grounds.INCIDENT.search(named) or grounds.SIDE_CLAIM.search(named)):
        return False
    if grounds.CLAIM_DECIDED.search(opening + clause) or _ON_THE_MERITS.search(opening):
        return True
    if (match["claim"] and _ON_THE_MERITS.search(clause)) or (
        _OPENS_A_SENTENCE.search(lead) and not clause[match.end() :].startswith(" d")
    ):
        return True
    # "Ante o exposto, rejeito os pedidos" answers all that was asked.
    if _CONCLUDING.search(opening) and _ALL_CLAIMS.search(clause):
        return True
    # "O pedido de ..." is any request, and needs one of the signs above.
    return not match["request"] and bool(
        _MAIN_CLAIM.search(f"{clause} {following[:OBJECT_LENGTH]}")
        or (match["part"] and re.search(r"\bdemais\b|\bcondenando", clause))
    )


def read_grant(clause: str, context: str) -> Reading | None:
    """Read "defiro" and "condeno", which decide the claim only where the judge says so (CPC 487, I)."""
    if re.match(rf"[ ,]*(?:{IN_PART}[ ,]+)?a seguranca\b", clause):
        return request_reader(granted=True)(clause, context)
    if grounds.CANDIDACY.match(clause):
        return Reading(Outcome.OUTRA, "eleitoral")
    awarded = _AWARD.match(clause) or _AS_ASKED.match(clause)
    if awarded and not grounds.CLAIM_DECIDED.search(clause):
        return Reading(Outcome.OUTRA, AWARD)
    for_the_claimant = awarded or re.match(
        rf"[ ,]*(?:{IN_PART}[ ,]+)?[oa]s? (?:demais )?(?:pedidos?\b|pleitos?\b|{DEFENDANT})", clause
    )
    if not for_the_claimant:
        return None
    if grounds.CLAIM_DECIDED.search(clause) or re.search(r"\bdemais .{0,60}\bcondena", clause):
        in_part = re.match(rf"[ ,]*{IN_PART}", clause)
        return Reading(Outcome.PARCIALMENTE_PROCEDENTE if in_part else Outcome.PROCEDENTE, "condenacao")
    return None
