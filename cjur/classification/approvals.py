"""Reads what a judge approves. A settlement or a withdrawal ends a case; a calculation does not."""

import re

from cjur.classification import grounds
from cjur.classification.grounds import APPEAL, SETTLEMENT, words
from cjur.classification.outcomes import Outcome, Reading

_AGREED = (
    r"(?<=\bo )(?:avencad|convencionad|ajustad|entabulad|transacionad)o|termo de mediacao"
    r"|(?:convencion|avenc|ajust|acord|transacion)aram|(?:entendimento|consenso) a que chegaram"
)
# What "homologo" may approve. The object named first wins, and None is no sentence.
_APPROVED = [
    (rf"transacao penal|composicao civil|{grounds.REMISSION}", Reading(Outcome.OUTRA, "penal")),
    (r"acordo (?:de (?:nao persecucao|colaboracao|calendari|suspensao|procedimento)|parcial)", None),
    (r"calculos?|laudo|contas?\b|(?:partilha d\w+ )?honorarios|planilha|orcamento|quesitos", None),
    (r"flagrante|arremat|avaliacao|leilao|valor(?! de titulo)|cessao|habilitacao", None),
    (r"arquivamento|suspensao|sobrestamento|adiamento|dispensa da audiencia|prisao", None),
    (
        r"(?:acordo|convencao) (?:das partes |celebrado )?"
        r"(?:(?:quanto|sobre|relativ|referente|de parcelamento)[^,]{0,40}"
        r"(?:provisori|pericia|perito|calendario processual)|para (?:o )?adiamento da audiencia)",
        None,
    ),
    (
        r"(?:desistencia|renuncia) (?:\w+ )?(?:d[aoe]s?|a[os]?|quanto a\w*) "
        r"(?!(?:presente )?(?:acao|processo|feito|demanda|execucao)\b)(?:\w+ ){0,2}?"
        rf"(?:{APPEAL}|prazo|testemunha|oitiva|prova|pericia|depoimento|penhora|mandato|excedente|recorrer"
        r"|valor|inquiric|diligencia|encargo|impugnacao|arrematacao|leilao|bloqueio|liminar"
        r"|heranca|advogad|patron|procurador|defensor|perit|administrador judicial|poderes)",
        None,
    ),
    (r"renuncia [^.]{0,60}\b(?:exced|salarios minimos|rpv)", None),
    (rf"{SETTLEMENT}|{_AGREED}", Reading(Outcome.ACORDO, "transacao")),
    (r"desistencia (?:d[oe] pedido de|recursal)", None),
    (r"desistencia", Reading(Outcome.EXTINCAO_SEM_MERITO, "desistencia")),
    (r"renuncia", Reading(Outcome.EXTINCAO_COM_MERITO, "renuncia")),
    (
        r"reconhecimento(?! fotogr| pessoal| de firma| da assinatura)",
        Reading(Outcome.PROCEDENTE, "reconhecimento"),
    ),
    (
        r"(?:projeto|minuta|proposta) de (?:sentenca|decisao)"
        r"|(?:decisao|sentenca|parecer|minuta)\b[^.]{0,50}\bleig[oa]|projeto\b(?! de)"
        r"|(?:parecer|sentenca) (?:supra|acima|retro)|parecer\b(?=[^.]{0,60}\bsentenca)",
        Reading(Outcome.OUTRA, "juiz_leigo", unstated=True),
    ),
    (
        r"partilha|adjudicacao d[oe]s bens|plano de recuperacao|divorcio|prova produzida",
        Reading(Outcome.OUTRA, "outra"),
    ),
]
_APPROVED_OBJECT = words(*(f"({pattern})" for pattern, _ in _APPROVED))
# "Homologo a data da perícia e ..." has its object. These words only carry one: "o termo de acordo".
_OTHER_OBJECT = re.compile(
    r" [oa]s? (?!pedido|pleito|requerimento|peticao|termo|instrumento|proposta|minuta|manifestacao|clausula"
    r"|condic|vontade|que\b|presente|referid|convencao)\w+ (?!e )\w+ "
)
_BESIDE_THE_POINT = re.compile(
    r"\bde acordo com\b|, inclusive [^,]{0,80},"
    rf"|\b(?:falta|tentativa|tratativas|prazo para \w+) d[eo] {SETTLEMENT}|\b{SETTLEMENT} infrutifer"
    r"| a (?:desistencia do|renuncia ao) prazo recursal,? e(?= [oa] )"
)
_JOINED = re.compile(r"[^,;]{0,60}?(?: e|,? bem como) [oa] (?:presente )?")
_AND_OF_THE_CASE = re.compile(r"\w* e d[ao] (?:presente )?(?:acao|processo|feito|demanda)\b")


def read_approval(clause: str, context: str) -> Reading | None:
    """Read what follows "homologo" or "homologada"."""
    lead = context.partition(clause)[0] if clause else context.rpartition("homolog")[0]
    clause = _BESIDE_THE_POINT.sub("", clause)
    match = _find_object(clause)
    if match and not _OTHER_OBJECT.match(clause[: match.start()]):
        return _reading_of(match) or _read_second_object(clause, match)
    # With no object of its own, the verb approves what was named last.
    if re.match(r" [oa] presente(?:,| para |$)|-a\b", clause) and _is_an_offer(lead):
        return Reading(Outcome.ACORDO, "transacao")
    if re.search(rf"\b{SETTLEMENT}, (?:que|[oa] qual) (?:ora )?homologo$", lead):
        return Reading(Outcome.ACORDO, "transacao")
    if re.match(r"-[oa]\b|(?:,? por sentenca)?(?:,? para que (?:\w+ ){0,8}efeitos[\w ]{0,25})?$", clause):
        named = list(_APPROVED_OBJECT.finditer(re.sub(r"\bde (?:acordo|conciliacao)\b", "", lead)))
        if named and re.fullmatch(SETTLEMENT, named[-1][0]):
            return Reading(Outcome.ACORDO, "transacao")
    if re.search(r"\b(?:487|269)\b", clause):
        return grounds.read_extinction(clause, "")
    return Reading(Outcome.OUTRA, "homologacao", unstated=True) if "por sentenca" in clause else None


def _reading_of(approved: re.Match[str]) -> Reading | None:
    assert approved.lastindex is not None
    return _APPROVED[approved.lastindex - 1][1]


def _read_second_object(clause: str, first: re.Match[str]) -> Reading | None:
    """Read "os cálculos e o acordo". Next to a calculation, a waiver is most often of what exceeds it."""
    if first[0].startswith("desistencia") and _AND_OF_THE_CASE.match(clause, first.end()):
        return Reading(Outcome.EXTINCAO_SEM_MERITO, "desistencia")
    joined = _JOINED.match(clause, first.end())
    second = joined and _APPROVED_OBJECT.match(clause, joined.end())
    reading = _reading_of(second) if second else None
    return reading if reading and reading.outcome in (Outcome.ACORDO, Outcome.OUTRA) else None


def _find_object(clause: str) -> re.Match[str] | None:
    """Asides may name other things first: "homologo, dispensados os honorários, a desistência"."""
    asides = re.match(r"(?:,[^,]{0,200}){1,6}?, [oa]s? (?:pedido de |presente )?", clause)
    return (asides and _APPROVED_OBJECT.match(clause, asides.end())) or _APPROVED_OBJECT.search(clause)


def _is_an_offer(lead: str) -> bool:
    return "proposta" in lead and not re.search(r"\b(?:honorarios|perit|leil|arremat)", lead)
