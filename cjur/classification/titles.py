"""Reads the docket title that opens a movement, as PJe, eproc, Projudi, eSAJ and DataJud word it.

A title names its act first, so every pattern is anchored: "Juntada de sentença" is a filing.
"""

import re

from cjur.classification import announcements, caveats, embargos, grounds, objects
from cjur.classification.approvals import read_approval
from cjur.classification.claims import object_of_result
from cjur.classification.clerical import is_clerical
from cjur.classification.grounds import APPEAL, CASE, IN_PART, PRESCRIPTION, REVIEWED, STATUS, WRIT, words
from cjur.classification.outcomes import MERITS, Outcome, Reading
from cjur.classification.typing_habits import before_a_date

TITLE_LENGTH = 260
MAX_PARTS = 6

IN_THE_PAST = Reading(Outcome.NAO_SENTENCA, "titulo.no_passado", unstated=True)
PERHAPS_A_HEADNOTE = Reading(Outcome.NAO_SENTENCA, "titulo.de_ementa", unstated=True)
_ONLY_A_TOPIC = Reading(Outcome.NAO_SENTENCA, "titulo.so_o_assunto", unstated=True)

# Dates, event numbers and labels that systems put before the title.
_PREFIX = re.compile(
    r"(?>(?:[\W\d]|\b(?:evento|mov|movimento|movimentacao|andamento|seq|magistrado|fase|titulo)\b"
    r"|(?:tipo(?: d[eo] movimento)?|descricao|complemento|resultado|observacao) ?:"
    r"|(?<=\d)[ht](?=\d))*)"
    # Some feeds repeat the title's first word as a label.
    r"(?:(?!sentenca)(\w{3,20})(?: \w)? - (?=\1\b))?"
)
_SEPARATOR = re.compile(r" ?(?:->|[|>:;]|\.(?= |$)) ?| -+ ?|-+ |(?<=realizada), |(?<=^julgamento)/")
_FILLER = re.compile(r",? (?:de oficio|de plano|desde logo),?(?= )| \((?:cnj:)?\d+\)")
_APPEAL_TITLE = words(
    rf"(?:(?:nao )?(?:conhecid|acolhid|provid|recebid|admitid)|rejeitad|prejudicad|julgad|negad|desprovid"
    rf"|interpost)"
    rf"[oa]s? (?:\w+ ){{0,4}}{APPEAL}",
    rf"(?:nao )?(?:acolhimento|conhecimento|provimento) (?:\w+ ){{0,3}}{APPEAL}|{APPEAL}",
    r"(?:nao )?provimento|acordao|ementa|voto\b|decisao monocratica|julgado virtualmente",
    rf"sentenca (?:\w+ )?(?:{REVIEWED}|estrangeira|arbitral)",
    rf"{REVIEWED} (?:a |\w+ )?sentenca",
    r"sentenca (?:\w+ ){0,4}embargos (?:de )?declara",
    r"embargos (?:nao )?(?:acolhid|rejeitad|conhecid)",
)
_BRANCH = re.compile(
    r"(?:proferido )?julgamento(?: de merito)?|julgad[oa](?: [oa] (?:merito|processo|feito|acao|pedido))?"
    r"|(?:merito|processo|feito|acao) julgad[oa]|(?:resolucao d[eo] )?merito|resultado do julgamento"
    r"|(?:julgamento )?(?:com|sem) (?:(?:resolucao|julgamento|exame) d[eo] )?merito"
)
_CLAIM = (
    r"(?:[oa]s? |d[oa]s? )?(?:pedidos?|acao|demanda|pretensao|embargos|reclamacao)\b"
    r"(?: (?!foi|foram|for|se[jr]|e |nao)\w+){0,3}?"
)
_RESULT_TITLE = re.compile(
    r"(?:(?:(?:processo|feito|causa|lide) )?julgad[oa]s? |julgamento (?:de |pela )?)?"
    rf"(?:{_CLAIM} (?:julgad[oa]s? )?)?(?:conhecido em parte e )?"
    r"(?:totalmente |integralmente |liminarmente |antecipadamente |total )?"
    rf"(?:{IN_PART} )?(?:im|nao )?proceden(?:tes?|cia)\b"
)
# The same word tells where a file or a thing came from.
_ORIGIN = re.compile(
    r"proceden(?:cia|te d[aeo]) (?:\w+ )?(?:vara|comarca|juizo|foro|autos|valor|bens|mercadoria)"
)
# Any request can be "acolhido", so this counts only after "Sentença" or of the claim itself.
_GRANT_TITLE = re.compile(
    rf"(?:{_CLAIM} )?(?:{IN_PART} )?(?:acolhid|(?P<denied>rejeitad|nao acolhid))[oa]s?\b"
)
_MAIN_CLAIM = words(r"pedidos? (?:inicia|autora)", embargos.OWN_CASE.pattern)
_WRIT_TITLE = re.compile(
    rf"(?:(?:nao )?(?:concedid[oa]|concessao|concessiva)|(?:de)?negad[oa]|denegacao|denegatoria) "
    rf"(?:{IN_PART} )?(?:d?[oae] )?{WRIT}"
    rf"|{WRIT} (?:{IN_PART} )?(?:nao )?(?:concedid|denegad)"
)
_EXTINCTION_TITLE = re.compile(
    r"(?:(?:julgad|declarad|decretad|determinad|reconhecid)[oa]s? (?:a )?)?"
    r"(?:extint[oa]s?|extincao|extintiva|terminativa)\b"
    r"|(?:processo|feito|autos|acao|execucao(?: fiscal)?|punibilidade|cumprimento de sentenca) "
    r"(?:julgad[oa] )?extint"
)
_NOT_A_CASE = re.compile(rf"extin\w+ (?:d?[oa]s?|de) (?>(?:presentes? )?)(?!{CASE}|.*merito)")
_APPROVAL_TITLE = re.compile(
    r"homologa(?:d[oa]s?|cao|toria)\b"
    r"|(?:acordo|transacao|conciliacao|(?:auto)?composicao|desistencia|renuncia|projeto de sentenca)"
    r"(?:[ /]\w+){0,2}"
    r" homologad[oa]s?\b(?! (?:anteriormente|nos autos|as? fls|em \d|descumprid|cumprid))"
)
_NAMED = [
    (outcome, rule, re.compile(pattern))
    for outcome, rule, pattern in [
        (
            Outcome.OUTRA,
            "penal",
            r"(?:penal )?(?:condenatoria|absolutoria)|absolvicao(?! sumaria rejeitada)|absolvid[oa]"
            r"|impronuncia|condenacao(?: d[oa] (?:reu|re|acusad[oa]))?(?:$|/| \(| a pena| penal| criminal)"
            r"|condenad[oa] (?:[oa] )?(?:reu|re|acusad[oa])\b"
            r"(?! (?:a (?:pagar|indenizar|restituir|devolver)|[an]o pagamento(?! de \w+ dias)))"
            r"|(?:realizada (?:a )?)?(?:transacao penal|composicao civil)$"
            r"|(?:concedid[oa]|denegad[oa]|nao conhecido|concessao|denegacao|nao conhecimento) (?:em parte )?"
            r"(?:d?[oae] )?"
            rf"(?:habeas corpus|{grounds.REMISSION})|habeas corpus(?: de oficio)?$"
            rf"|{grounds.REMISSION} a adolescente"
            r"|composicao civil dos danos$|morte do agente|anistia, graca|retroatividade de lei"
            r"|perdao judicial|retratacao do agente|renuncia do queixoso|prescricao, decadencia ou"
            r"|decadencia ou perempcao"
            r"|cumprimento d[ae] (?:transacao penal|anpp|suspensao condicional do processo)$",
        ),
        (
            Outcome.OUTRA,
            "outra",
            rf"(?:(?:nao )?decreta|declara)[dc]\w+ (?:d?[aeo] )?{STATUS}|{STATUS} (?:nao )?decretad"
            rf"|(?=encerra){STATUS}"
            r"|nao homologado o pedido"
            r"|(?:concedida|concessao) (?:d?[ae] )?recuperacao judicial"
            r"|convola\w+ (?:\w+ ){0,3}em falencia"
            r"|contas (?:de campanha |eleitorais |partidarias )?(?:julgadas )?"
            r"(?:(?:des)?aprovad|nao presta|regularizad)"
            r"|(?:julgadas )?(?:(?:des)?aprovadas|nao prestadas) (?:com ressalvas? )?as contas"
            rf"|(?:in)?deferi\w+ (?:d?os? )?{grounds.REGISTRATION}"
            r"|drap (?:in)?deferido",
        ),
        (
            Outcome.EXTINCAO_SEM_MERITO,
            "sem_merito",
            r"indeferi(?:da|mento) (?:liminarmente )?(?:d?[ae] )?(?:peticao )?inicial"
            r"(?! d[oa] (?:presente )?(?:incidente|reconv))|(?:peticao )?inicial indeferida"
            r"|julgad[oa] (?:\w+ ){0,2}sem (?:\w+ ){0,2}merito"
            r"|desistencia(?: da acao)?$|abandono d[ae] causa|paralisacao por negligencia|perempcao, litis"
            r"|ausencia d[aeo]s? (?:pressupostos?(?:$| process| de const)|condicoes da acao|reclamante$"
            r"|autor a audiencia|requerimento adm|citacao de suc)"
            r"|convencao de arbitragem$|continencia$|acao intransmissivel|confusao entre autor"
            r"|perda (?:superveniente )?d[eo] objeto$|carencia d[ae] acao$|devedor nao encontrado$"
            r"|inexistencia de bens penhoraveis$|inadmissibilidade do procedimento"
            r"|incompetencia (?:territorial|em razao da pessoa)$"
            r"|autor falecido e sem|cancelamento de divida ativa|pedido nao conhecido$"
            r"|nao conhecimento do pedido$|prejudicada a acao"
            r"|arquiva\w+ (?:\w+ ){0,4}\(?(?:ausencia d[oa] (?:reclamante|autor)|sumarissimo|art 844)"
            r"|sumarissimo \(art 852",
        ),
        (
            Outcome.EXTINCAO_COM_MERITO,
            "prescricao_ou_renuncia",
            rf"(?:declarad|pronunciad|reconhecid|decretad)a (?:a )?{PRESCRIPTION}(?!{grounds.BARS_NO_CLAIM})"
            rf"(?!.*{grounds.OLDER_INSTALMENTS})"
            rf"|(?:pronuncia|reconhecimento|declaracao) d[ae] {PRESCRIPTION}(?!{grounds.BARS_NO_CLAIM})"
            r"|renuncia ao direito"
            rf"|{PRESCRIPTION}(?: intercorrente| ou \w+)?(?: (?:reconhecid|pronunciad|declarad)a|$)",
        ),
    ]
]
# DataJud names a sentence by its ground alone. With a description after it, that is only a topic.
_TOPIC = words(
    r"desistencia|abandono|devedor nao|inexistencia|incompetencia|ausencia|perda|continencia|convencao",
    r"carencia",
    r"(?:prescricao|decadencia)(?: intercorrente)?$",
    r"(?:seguranca|habeas \w+|transacao penal|composicao civil)$",
)
_CONFIRMS = re.compile(
    r"$|\d|art|extin|homolog|sentenca|julg|conce|deneg|reconhec|(?:com|sem) \w+ d[eo] merito"
)
# Headings that say nothing either way, and leave the act to the next part.
_HEADING = re.compile(
    r"decisao|vistos|resultado|cejusc|cartorio|gabinete|processo(?: no?)?[\d -]*"
    r"|procedimento (?:comum|do juizado)[\w ]*"
    r"|(?:realizada )?audiencia(?: [\w()]+){0,6} realizada|realizada audiencia[\w ]*"
    r"|conciliacao frutifera|(?:partes )?conciliad[oa]s"
)
# What follows these is a label: "Classe alterada - PARA: Homologação de transação".
_ONLY_FILES = words(r"(?:\w+ ){0,2}(?:classe|assunto|cancelad|excluid)|tipo d|conclusao")
# Words that turn a title into a request, a forecast or a report.
_NOT_YET = words(
    r"requerid|pleitead|solicitad|pendente|aguard|sob pena|a ser\b|proposta|negad|indeferid|rejeitad"
)


def title_of(text: str) -> str:
    """Return the opening of a normalized text, past any date or event number."""
    prefix = _PREFIX.match(text)
    assert prefix is not None
    return text[prefix.end() :][:TITLE_LENGTH]


def read_title(title: str) -> Reading | None:
    """Return what a title says, or None where it says nothing about a sentence."""
    parts = _split(title)
    reading = _read_parts(parts)
    if not reading or not reading.is_sentence:
        return reading
    act, *description = [part for part in parts if not _HEADING.fullmatch(part)]
    following = description[0] if description else ""
    if caveats.VOID.search(act) or caveats.VOID.match(following):
        return Reading(Outcome.NAO_SENTENCA, "titulo.sem_efeito")
    is_pending = caveats.STILL_TO_COME.match(following) or is_clerical(following)
    if (caveats.names_a_subject(act) and is_pending) or (following and caveats.A_CLASS.match(act)):
        return _ONLY_A_TOPIC
    if before_a_date(act) == caveats.A_STAY and not (following and _CONFIRMS.match(following)):
        return _ONLY_A_TOPIC
    if any(map(caveats.HEADNOTE.match, description)) or caveats.BY_A_PANEL.search(title):
        return Reading(Outcome.NAO_SENTENCA, "titulo.recurso")
    if caveats.NEXT_STEP.search(act) or caveats.opens_an_order(act, following):
        return IN_THE_PAST
    if not reading.unstated and caveats.is_under_review(act, following):
        return IN_THE_PAST
    if not reading.unstated and caveats.reads_as_a_headnote(act, description):
        return PERHAPS_A_HEADNOTE
    if objects.is_unknown(reading, act) and not objects.is_vouched_for(title):
        return objects.UNKNOWN_OBJECT
    return reading


def read_description(title: str) -> Reading | None:
    """Return the first result that a later part of the title names, under an act that no rule knows."""
    parts = _split(title)
    if _ONLY_FILES.match(parts[0]):
        return None
    later = (read_title(" - ".join(parts[index:])) for index in range(1, len(parts)))
    return next((one for one in later if one and one.is_sentence and not one.unstated), None)


def _split(title: str) -> list[str]:
    return [part.strip(' ,"()') for part in _SEPARATOR.split(_FILLER.sub("", title))[:MAX_PARTS]]


def _read_parts(parts: list[str]) -> Reading | None:
    """Titles narrow from left to right ("Sentença - Com Resolução do Mérito - Procedência").

    So a part that only announces a judgment passes the question on to the next.
    """
    announced: Reading | None = None
    for index, part in enumerate(parts):
        if _APPEAL_TITLE.match(part):
            return Reading(Outcome.NAO_SENTENCA, "titulo.recurso")
        if _HEADING.fullmatch(part):
            continue
        rest = " ".join(parts[index:]).strip()
        following = next((later for later in parts[index + 1 :] if not _HEADING.fullmatch(later)), "")
        if caveats.is_reported(part, following):
            break
        if opening := announcements.ANNOUNCEMENT.match(part):
            part = announcements.past_qualifiers(opening)
            if re.match(grounds.NO_MERITS, part):
                return Reading(Outcome.EXTINCAO_SEM_MERITO, "titulo.sem_merito")
            # Sending the accused to a jury ends no case, though it is called a sentence.
            if part == "pronuncia":
                return Reading(Outcome.NAO_SENTENCA, "titulo.pronuncia")
            if not part:
                announced = Reading(Outcome.OUTRA, "titulo.sentenca_anunciada", unstated=True)
                continue
        elif _BRANCH.fullmatch(part):
            if announced and announced.is_sentence and "sem " in part:
                return Reading(Outcome.EXTINCAO_SEM_MERITO, "titulo.sem_merito")
            announced = announced or Reading(Outcome.NAO_SENTENCA, "titulo.julgamento", unstated=True)
            continue
        elif re.fullmatch(r"(?:concessao|denegacao|homologacao)(?: em parte)?", part):
            part = rest
        elif not announced and _TOPIC.match(part) and not _CONFIRMS.match(following):
            break
        if reading := _read_act(part, rest, announced=bool(opening or announced)):
            if reading.outcome not in MERITS and caveats.leaves_a_part(part):
                return Reading(Outcome.NAO_SENTENCA, "titulo.decisao_parcial", unstated=True)
            titled = Reading(reading.outcome, f"titulo.{reading.rule}", reading.unstated)
            if reading.rule != "juiz_leigo":
                return titled
            announced = titled
            continue
        break
    return announced


def _read_act(part: str, rest: str, *, announced: bool) -> Reading | None:
    if announced and announcements.ON_UNNAMED_EMBARGOS.match(part):
        return Reading(Outcome.NAO_SENTENCA, "embargos_sem_especie", unstated=True)
    if announced and (told := announcements.read_gerund(part, rest[rest.find(part) :])):
        return told
    for outcome, rule, pattern in _NAMED:
        if pattern.match(part):
            return Reading(outcome, rule)
    if _RESULT_TITLE.match(part) and not _ORIGIN.match(rest):
        return _read_result(part)
    if (grant := _GRANT_TITLE.match(part)) and (
        _MAIN_CLAIM.search(part) or (announced and part.startswith("pedido"))
    ):
        if re.search(IN_PART, part):
            return Reading(Outcome.PARCIALMENTE_PROCEDENTE, "pedido")
        outcome = Outcome.IMPROCEDENTE if grant["denied"] else Outcome.PROCEDENTE
        return Reading(embargos.for_the_claimant(outcome, part), "pedido")
    if _WRIT_TITLE.match(part) and not re.search(
        r"\bliminar\b(?! (?:cass|revog|confirm)ada)|^conce.*liminarmente", part
    ):
        if "habeas corpus" in rest:
            return Reading(Outcome.OUTRA, "penal")
        if re.search(IN_PART, part):
            return Reading(Outcome.PARCIALMENTE_PROCEDENTE, "seguranca")
        denied = re.search(r"\b(?:(?:de)?neg|nao conce)", part)
        if denied and re.search(rf"\b{grounds.NO_MERITS}", rest):
            return Reading(Outcome.EXTINCAO_SEM_MERITO, "sem_merito")
        return Reading(Outcome.IMPROCEDENTE if denied else Outcome.PROCEDENTE, "seguranca")
    if part in ("seguranca", "habeas data", "mandado de injuncao"):
        return Reading(Outcome.OUTRA, "seguranca", unstated=True)
    if _EXTINCTION_TITLE.match(part):
        if re.search(
            rf"\b(?:{APPEAL}|incidente|parcial|em parte|condominio|contrato)", part
        ) or _NOT_YET.search(part[:30]):
            return None
        return grounds.read_extinction(part, rest) if announced or not _NOT_A_CASE.match(part) else None
    if _APPROVAL_TITLE.match(part) and not re.search(r"\b(?:nao|ja|foi|ser|sera|fora?) homologad", part):
        if _NOT_YET.search(part.partition("homologad")[0]) or re.match(r"(?:des)?cumpri|execucao", part):
            return None
        if re.fullmatch(r"homologa\w+ (?:d?o pedido|sentenca)|homologatoria", part):
            return Reading(Outcome.OUTRA, "homologacao", unstated=True)
        return read_approval(part, rest)
    return None


def _read_result(part: str) -> Reading:
    result = grounds.RESULT.search(part)
    assert result is not None
    subject = f"{part[: result.start()]} {object_of_result(part[result.end() :])}"
    # CPC 332 calls the ruling itself "improcedência liminar".
    if grounds.is_on_an_incident(subject) and "improcedencia liminar" not in part:
        return Reading(Outcome.NAO_SENTENCA, "incidente")
    if grounds.ENFORCEMENT_OBJECTION.search(subject) or grounds.CRIMINAL.search(subject):
        return Reading(Outcome.OUTRA, "outra")
    return Reading(embargos.for_the_claimant(grounds.result_of(result), subject), "merito")
