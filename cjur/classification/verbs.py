"""Reads the clause that follows each verb of a ruling. `context` is the text on both sides of the verb."""

import re
from collections.abc import Callable

from cjur.classification import grounds
from cjur.classification.approvals import read_approval
from cjur.classification.claims import OBJECT_LENGTH as OBJECT_LENGTH
from cjur.classification.claims import has_pronoun, read_finding, read_grant, read_results, request_reader
from cjur.classification.grounds import APPEAL, CASE, PRESCRIPTION, STATUS
from cjur.classification.normalize import respell
from cjur.classification.outcomes import Outcome, Reading

Reader = Callable[[str, str], Reading | None]

_GRANTED, _DENIED = request_reader(granted=True), request_reader(granted=False)
# What may stand between a verb and its object.
_ASIDE = (
    r"(?:[ ,]{1,3}(?:\w+mente|de oficio|ex officio|de plano|desde logo|por sentenca|ainda|tambem)){0,2}"
    r"(?:(?:,| com (?:fundamento|base|fulcro)| nos termos)[^;]{0,160}?)??[ ,]{0,3}"
)
# A noun rules only as the verb's own object: "decreto a extinção", not "julgo prematura a extinção".
_ENDED = re.compile(rf"[^;]{{0,200}}?\bextint[oa]s?\b|{_ASIDE}\b(?:a|pela|sua) extincao")
_BARRED = re.compile(
    rf"(?:{_ASIDE}|[^;]{{0,90}}? para (?:reconhecer|declarar|pronunciar) )\b"
    r"(?:(?:[oa]s?|d[aeo]|que|se|(?:ocorr|consum|oper|configur)\w+|incidencia|advento|existencia|fenomeno"
    rf"|prejudicial|preliminar|merito|alegacao|arguicao|tese|excecao|pretensao) ){{0,7}}{PRESCRIPTION}"
    rf"(?!{grounds.BARS_NO_CLAIM})"
)
_ENDABLE = re.compile(
    r"\b(?:medida liminar|obrigacao de prestar caucao|fase (?:de instrucao|instrutoria|probatoria)"
    r"|multa (?:diaria|cominatoria)|astreintes|representacao processual"
    rf"|(?P<case>{CASE})|{APPEAL}|incidente|reconvencao"
    r"|denunciacao|excecao|carta precatoria|condominio|contrato|usufruto|fianca|hipoteca|penhora|suspensao"
    r"|garantia|caucao|mandato|curatela provisoria)"
)
# With a verb or a conjunction of its own, a result is told and not given: "..., pois o feito foi extinto".
_TOLD = re.compile(
    r"(?<=.. )(?:(?:foi|foram|fora|esta|estao|se encontram?|se o pedido e|considerar|mas nao|julgou"
    r"|(?<=, )pois|porque|porquanto|(?:ja|visto|uma vez) que)"
    rf"(?: ja)?(?: julgad[oa]s?)?) (?:extint[oa]s?\b|(?:{grounds.IN_PART} )?(?:im)?procedentes?\b)"
)
# "Julgo" also means "I deem".
_DEEMED = re.compile(r" (?:(?:des)?necessari|prematur|(?:in)?convenient|(?:in)?oportun|prudent)")
# The verb has had its object, unless a second one is joined to it.
_ANOTHER_OBJECT = re.compile(r" (?:\w+ )?[oa]s? [a-z](?!.*(?: e| com|ndo|,) $)")
# The court's own helpers render accounts along the way.
_ACCOUNTS = r"as (?:suas )?contas(?! (?:\w+ )?(?:d|pel)[oa] (?:leiloeir|depositari|perit))"
_WITH_NO_WINNER = re.compile(
    rf"\b(?:por sentenca|partilha|restaurados)\b|(?:aprovad|prestad|\bbo)as? (?:\w+ ){{0,2}}{_ACCOUNTS}"
)
_CANNOT_BE_HEARD = re.compile(
    rf"\b(?:carecedora?|inept[oa](?! [oa] (?:presente )?(?:{APPEAL}|impugnacao|reconvencao)))\b"
    r"|^ prejudicad[oa]s? [oa]s? (?:presentes? )?(?:acao|demanda|mandado de seguranca|feito)"
)
_FULFILLED = re.compile(
    r" (?:cumprida|satisfeita|encerrada) a .*\b(?:924|794)\b|,? por sentenca,? (?:cumprida|satisfeita) a "
)
_SENTENCED = grounds.words(grounds.CRIMINAL.pattern, r"a pena de \w+ (?:\(\w+\) )?(?:anos?|mes|meses)\b")
_PENALTY = re.compile(r"\b(?:pena[ -]base|regime inicial)\b")
_ABSENT = re.compile(
    r"\b(?:ausente |(?:diante d|ante |face d)a ausencia (?:\w+ )?d)[oa] reclamante,"
    r" (?:determino o arquivamento|arquiv[ae]-se)"
)


def _own_words(clause: str) -> str:
    """Cut the clause where it turns to an earlier result. "Declaro que" and an aside lead up to a new one."""
    told = None if re.match(r" que\b|,", clause) else _TOLD.search(clause)
    if not told:
        return clause
    before, after = clause[: told.start()], clause[told.end() :]
    ends_anyway = "extint" in before or re.search(r"\be,?(?:[^,]{0,40},)? extint", after)
    return clause if ends_anyway else before


def _judge(clause: str, context: str) -> Reading | None:
    context = context.replace(clause, clause := respell(clause))
    clause = _own_words(clause)
    results = [
        match
        for match in grounds.RESULT.finditer(clause)
        if "procedencia" not in match[0] or clause[: match.start()].endswith(("pela ", "pela total "))
    ]
    if results:
        return read_results(clause, results, context)
    if re.search(r"\bextint[oa]s?\b", clause) or _ENDED.match(clause):
        return _end(clause, context)
    if _BARRED.match(clause):
        return _prescribe(clause, context)
    if _CANNOT_BE_HEARD.search(clause):
        return Reading(Outcome.EXTINCAO_SEM_MERITO, "carencia")
    if re.search(r"\b(?:cumprida|satisfeita) a (?:obrigacao|execucao)", clause):
        return Reading(Outcome.EXTINCAO_COM_MERITO, "fim_da_execucao")
    if _WITH_NO_WINNER.search(clause) and not _DEEMED.match(clause):
        return Reading(Outcome.OUTRA, "outra")
    return None


def _end(clause: str, context: str) -> Reading | None:
    topic = context.partition(clause)[0].rpartition(".")[2]
    target = _ENDABLE.search(clause) or (_ENDABLE.search(topic) if has_pronoun(clause, topic) else None)
    if target and not target["case"]:
        return None
    return grounds.read_extinction(clause, context)


def _prescribe(clause: str, context: str) -> Reading | None:
    if not _BARRED.match(clause) or re.search(rf"\bquinquenal|{grounds.OLDER_INSTALMENTS}", clause):
        return None
    if grounds.RIGHT_TO_PUNISH.search(clause) or re.search(r"\bprescricao retroativa", clause):
        return Reading(Outcome.OUTRA, "penal")
    return Reading(Outcome.EXTINCAO_COM_MERITO, "prescricao")


def _declare(clause: str, context: str) -> Reading | None:
    clause = _own_words(clause)
    if grounds.RESULT.match(clause.lstrip()):
        return _judge(clause, context)
    if clause.startswith(" a ") and (finding := read_finding(clause[2:], context)):
        return finding
    if re.match(r" [oa] (?:reu|re|acusad[oa])\b.{0,60}\bcondenad", clause):
        return Reading(Outcome.OUTRA, "penal")
    if _ENDED.match(clause):
        return _end(clause, context)
    if re.match(r" resolvid[oa] (?:o merito|a lide)", clause):
        return _resolve(clause[len(" resolvido") :], context)
    if _FULFILLED.match(clause):
        return Reading(Outcome.EXTINCAO_COM_MERITO, "fim_da_execucao")
    status = re.match(rf"(.{{0,60}}?)\b(?:[oa] |(?=encerrada)){STATUS}", clause)
    if status and not _ANOTHER_OBJECT.match(status[1]):
        return Reading(Outcome.OUTRA, "falencia" if "falencia" in clause else "estado")
    if re.match(r".{0,40}?\bconstituido\b.{0,30}\btitulo executivo", clause):
        return Reading(Outcome.PROCEDENTE, "monitoria")
    return _prescribe(clause, context) or _settle(clause, context)


def _accept(clause: str, context: str) -> Reading | None:
    return _GRANTED(clause, context) or _prescribe(clause, context)


def _hold(clause: str, context: str) -> Reading | None:
    """Read "tenho por extinta a execução" and "tenho por improcedente a demanda"."""
    return (
        _end(clause, context)
        if re.match(rf" extint[oa] [oa] (?:presente )?{CASE}", clause)
        else read_finding(clause, context)
    )


def _dismiss(clause: str, context: str) -> Reading | None:
    if re.match(
        r"(?:[ ,]+\w+mente|,[^.;]{0,90},| de plano| desde logo)?[ ,]*a (?:presente )?(?:peticao |peca )?"
        r"(?:inicial|exordial)(?! d[oa] (?:presente )?(?:incidente|reconv)| (?:alegacao|pretensao de))",
        clause,
    ):
        return Reading(Outcome.EXTINCAO_SEM_MERITO, "indeferimento_da_inicial")
    return Reading(Outcome.OUTRA, "eleitoral") if grounds.CANDIDACY.match(clause) else None


def _reject(clause: str, context: str) -> Reading | None:
    return _DENIED(clause, context) or _dismiss(clause, context)


def _convert(clause: str, context: str) -> Reading | None:
    """CPC 701: a payment order that nobody opposes becomes enforceable, with or without a sentence."""
    if re.match(r" o mandado\b.{0,40}\bexecutivo\b.{0,80}\b(?:487|269|merito)\b", clause):
        return Reading(Outcome.PROCEDENTE, "monitoria")
    return None


def _bankrupt(clause: str, context: str) -> Reading | None:
    return Reading(Outcome.OUTRA, "falencia") if re.match(r".{0,80}\bem falencia", clause) else None


def _convict(clause: str, context: str) -> Reading | None:
    criminal = _SENTENCED.search(clause) or _PENALTY.search(context.partition(clause)[2])
    if criminal and not re.match(r" [oa] (?:testemunha|advogad|perit)", clause):
        return Reading(Outcome.OUTRA, "penal")
    return read_grant(clause, context)


def _acquit(clause: str, context: str) -> Reading | None:
    if re.match(r"[^,]{0,80} da (?:falta (?:disciplinar|grave)|pena de confissao|conducao coerc)", clause):
        return None
    if grounds.CRIMINAL.search(context) or re.search(r"\b(?:acusad[oa]|imputac|386|397|414|415)", clause):
        return Reading(Outcome.OUTRA, "penal")
    if re.match(
        r" [oa]s? (?:\w+ )?reclamad\w+ d\w+ (?:\w+ ){0,2}(?:pedidos|postulac|pretens|pleitos)", clause
    ):
        return Reading(Outcome.IMPROCEDENTE, "pedido")
    return None if re.search(r"\b(?:multa|custas)", clause) else Reading(Outcome.OUTRA, "absolvicao")


def _resolve(clause: str, context: str) -> Reading | None:
    if re.match(r" (?:o (?:processo|feito),? (?:com|sem) |o merito|a lide)", clause):
        reading = grounds.read_extinction(clause, context)
        # A ground for ending without the merits, found nearby, cannot be that of a ruling on them.
        if reading.rule == "extincao.sem_fundamento" or (
            reading.rule == "extincao.causa_sem_merito" and " sem " not in clause
        ):
            return Reading(Outcome.OUTRA, "merito_resolvido", unstated=True)
        return reading
    return None


def _leave_unresolved(clause: str, context: str) -> Reading | None:
    """Read "deixo de resolver o mérito", which ends the case only where it cites CPC 485."""
    if re.match(
        r" o merito(?: d(?:[ao]|est[ae]) (?:presente )?(?:causa|acao|demanda|lide|processo|feito))?"
        r"(?! d[aeo]s? ).{0,60}\b485\b",
        clause,
    ):
        return Reading(Outcome.EXTINCAO_SEM_MERITO, "extincao.sem_merito")
    return None


def _pass_accounts(clause: str, context: str) -> Reading | None:
    named = re.match(rf"[ ,]*(?:com ressalvas?[ ,]+)?{_ACCOUNTS}", clause)
    return Reading(Outcome.OUTRA, "outra") if named else None


def _settle(clause: str, context: str) -> Reading | None:
    """Whatever is done "por sentença" is a sentence."""
    return Reading(Outcome.OUTRA, "outra") if re.match(r",? por sentenca\b(?! d)", clause) else None


def _order(clause: str, context: str) -> Reading | None:
    if re.match(r" a extincao d", clause):
        return _end(clause, context)
    if clause.startswith(" o cancelamento"):
        return _strike_out(clause.replace(" o cancelamento d", " ", 1), context)
    return _shelve(context, context) if clause.startswith(" o arquivamento") else _settle(clause, context)


def _strike_out(clause: str, context: str) -> Reading | None:
    """CPC 290: a case whose filing fee goes unpaid is struck out, which ends it without the merits."""
    if clause.startswith(" a distribuicao") and re.search(r"\bart\w* (?:290|257)\b", context):
        return Reading(Outcome.EXTINCAO_SEM_MERITO, "cancelamento_da_distribuicao")
    return None


def _shelve(clause: str, context: str) -> Reading | None:
    """CLT 844 and 852-B: shelving a labour claim ends it without the merits."""
    if re.search(r"\b(?:844|852-b)\b", clause) or _ABSENT.search(context):
        return Reading(Outcome.EXTINCAO_SEM_MERITO, "arquivamento_trabalhista")
    return None


READERS: dict[str, Reader] = {
    "julgo": _judge,
    "homologo": read_approval,
    "extingo": _end,
    "declaro": _declare,
    "decreto": _declare,
    "dou por": _declare,
    "dou pela": read_finding,
    "tenho por": _hold,
    "reconheco": _prescribe,
    "pronuncio": _prescribe,
    "acolho": _accept,
    "concedo": _accept,
    "nao acolho": _DENIED,
    "deixo de acolher": _DENIED,
    "desacolho": _DENIED,
    "rejeito": _reject,
    "denego": _DENIED,
    "nego": _DENIED,
    "indefiro": _dismiss,
    "defiro": read_grant,
    "aprovo": _pass_accounts,
    "desaprovo": _pass_accounts,
    "adjudico": _settle,
    "condeno": _convict,
    "absolvo": _acquit,
    "impronuncio": _acquit,
    "resolvo": _resolve,
    "deixo de resolver": _leave_unresolved,
    "deixo de apreciar": _leave_unresolved,
    "determino": _order,
    "cancelo": _strike_out,
    "arquive-se": _shelve,
    "arquiva-se": _shelve,
    "converto": _convert,
    "convolo": _bankrupt,
}
