"""The vocabulary that docket titles and rulings share: results, objects and legal grounds.

Patterns read normalized text. Every gap has a bound.
"""

import re

from cjur.classification.outcomes import Outcome, Reading


def words(*alternatives: str) -> re.Pattern[str]:
    """Compile alternatives that each start at the beginning of a word."""
    return re.compile(rf"\b(?:{'|'.join(alternatives)})")


def _article(number: str, item: str) -> str:
    return rf"{number}\b[, ]{{0,3}}(?:caput,? e )?(?:inc(?:isos?)? ?)?(?:{item})\b"


def _letter(letter: str) -> str:
    return rf"""iii[, -]{{0,3}}(?:alinea |letra |al\.? )?["'(]? ?{letter}"""


IN_PART = r"(?:parcial(?: ?mente)?|em (?:\w+ )?parte|de (?:forma|modo|maneira) parcial|em menor extensao)"
_AS_FILED = (
    r"(?: (?:formulad|deduzid|contid)[oa]s?)?(?: (?:na (?:peticao )?)?(?:inicia|exordia|autora)(?:l|is))?"
)
RESULT = re.compile(
    rf"\b(?P<before>{IN_PART},? )?(?P<denied>im|in|nao )?proceden(?:tes?|cia)\b"
    rf"(?P<after>[ ,(]{{1,3}}(?:(?:[oa]s?|d[oa]s?) (?:pedidos?|acao|pretensao){_AS_FILED},? )?"
    rf"(?:mas )?(?:apenas |somente |so )?(?:{IN_PART}|parte(?= d[oa]s? (?:pedido|pretens|pleito))))?"
)
# The word as a document's heading, with no article or preposition before it.
AS_A_HEADING = r"(?<!\b[ar] )(?<!\b[dn][ae] )(?<!\bpor )\bsentenca\b"
NO_MERITS = r"sem (?:\w+ ){0,3}merito"
SETTLEMENT = (
    r"(?:acordos?|transac(?:ao|oes)|(?:auto)?composicao|conciliacao|avenca|ajuste|pacto|pactua(?:do|ram)"
    r"|acordado|termos (?:ajustad|acordad|pactuad|avencad)os"
    r"|ajustamento de conduta|transigi\w+|conciliad[oa]s)\b"
)
WRIT = (
    r"(?:seguranca(?! d[oe] juizo)|ordem(?! (?:judicial )?de (?!seguranca|habeas))|writ|mandamus"
    r"|habeas data|mandado de (?:seguranca|injuncao)|injuncao)\b"
)
# A claim may be "declaratório" too.
DECLARATION = (
    r"(?:embargos (?:de )?declara\w*|aclaratorios"
    r"|(?<!pedidos )(?<!pleitos )(?<!efeitos )(?<!orios e )declaratorios)"
)
APPEAL = (
    r"(?:recursos?(?! humanos)|apelac(?:ao|oes)|apelos?|agravos?|remessa (?:necessaria|oficial)|reexame"
    rf"|{DECLARATION}|embargos (?:de )?(?:divergencia|infringentes))\b"
)
# What an appeal does to the sentence under it.
REVIEWED = r"(?:confirmad|mantid|reformad|anulad|desconstituid|cassad)a"
# The formula that opens a conclusion.
THEREFORE = (
    r"(?:ante|diante|em face|face|a vista|em vista|em razao|por|pel[oa]s?|com) (?:\w+ ){0,4}"
    r"(?:expost[oa]s?|expendid\w+)"
    r"|(?:isto|isso) posto|posto (?:isto|isso)|do exposto|ex positis|dispositivo"
    r"|por (?:tais|es[st][ae]s) (?:fundamentos|razoes|motivos)|nes[st]as condicoes|em conclusao"
)
# What a sentence can end.
CASE = (
    r"(?:process|procedimento(?! recursal)|feito|acao|execuc|demanda|lide|causa|cumprimento|fase"
    r"|autos|embargos|punibilidade|pena|medida|reclamac|pedido|liquidacao|obrigacao|mandado de"
    r"|inventario|requisic|precatorio"
    # São Paulo files the enforcement of a sentence as an "incidente".
    r"|incidente(?=.{0,80}\b(?:cumprimento|execucao|924|requisic|precatorio)))"
)
# Rulings on a status or an estate, which neither side wins.
STATUS = (
    r"(?:falencia|divorcio|interdicao(?! provisoria| temporaria"
    r"| (?:parcial |total )?d[oa] (?:estabel|imovel|obra|local|predio|cadeia|presidio|unidade))"
    r"|encerra(?:da a|mento da) (?:falencia|recuperacao))\b"
)
# Questions decided along the way. Deciding them does not end the case.
INCIDENT = words(
    # "Liberação de recursos" is about money.
    rf"(?!(?<=de )recursos|(?<=dos )recursos){APPEAL}",
    r"incidente|excecao|conflito|desconsideracao|suspeicao|gratuidade|justica gratuita|correici|correicao",
    r"tutela (?!cautelar|d[aeo]s? menor|(?:\w+ ){0,4}antecedente)",
    r"redirecionamento|impenhorabilidade|suspensao d[oa] (?:presente )?(?:execucao|processo|feito)",
    # CPC 332: "improcedência liminar do pedido" decides the claim.
    r"liminar\b(?! d[oa]s? (?:pedido|acao|demanda|pretensao))",
    r"impugnacao (?:a[os]? |d[oa] )?"
    r"(?:valor|gratuidade|justica|assistencia|penhora|calculo|laudo|cumprimento|pedido)",
    r"preliminar|prejudicial|alegac(?!oes (?:iniciais|da inicial))|arguic|reconsideracao|desbloqueio",
    r"contradita|justificativa|desaforamento|remocao d\w+ inventariante",
    # Requests of someone who is held, or is serving a sentence.
    r"saidas? temporaria|(?:pro|re)gressao(?: (?:de|ao) regime|$)|remicao\b|indulto|unificacao d\w+ pena"
    r"|livramento condicional|comutacao"
    r"|liberdade provisoria|(?:relaxamento|revogacao) d[ae] prisao|prisao domiciliar|trabalho externo",
)
# The defendant's own claims: the outcome follows the main one.
SIDE_CLAIM = words(r"reconvenc|contrapost|contra-pedido|denunciacao|lide secundaria|litigancia")
ENFORCEMENT_OBJECTION = words(r"impugnacao")
# A juvenile's pardon ends the case, unless it only stays it (code 11395).
REMISSION = r"remissao(?! da multa|[^.;]{0,60}\bsuspens(?:iva|ao d[oe] (?:processo|procedimento|feito)))"
_JUVENILE_MEASURE = r"socio ?-? ?educativ"
CRIMINAL = words(
    r"punibilidade|pretensao punitiva|acao penal|denuncia\b|queixa-? ?crime|querelad|habeas corpus"
    r"|transacao penal",
    r"composicao civil|codigo (?:de processo )?penal|cpp\b|como incurs[oa]|nas (?:penas|sancoes) d[oe]s? art",
    rf"reclusao|detencao|pena privativa|{_JUVENILE_MEASURE}|ato infracional|remissao (?:a|ao) adolescente",
)
RIGHT_TO_PUNISH = words(r"punibilidade|punitiva|executoria (?:estatal|do estado)")
REGISTRATION = r"(?:(?:pedido|requerimento)s? de )?registros? d[ae]s? candidatura"
ELECTORAL = words(
    r"(?:investigacao(?: judicial)?|propaganda|representacao|pesquisa) eleitoral|mandato eletivo|9504\b",
    REGISTRATION,
)
CANDIDACY = re.compile(rf" [oa]s? {REGISTRATION}")
PRESCRIPTION = r"(?:prescri(?:cao|t[oa]s?)|decadencia)\b"
# What follows that word where time has not run out, or has only for something along the way.
BARS_NO_CLAIM = (
    r" (?:nao (?:se|ocorr|corr|atin)|(?:(?:foi|esta|fica|ficara|restou) )?(?:interromp|suspens)|de parte\b"
    r"|d[oa] (?:falta (?:disciplinar|grave)|redirecionamento|prova\b|medida liminar|liminar"
    r"|direito de (?:arrolar|produzir|praticar o ato|impugnar o (?:laudo|calculo|valor))))"
)
# Barring only the older instalments of a claim ends nothing.
OLDER_INSTALMENTS = (
    r"\b(?:parcial|parcelas|anteriores"
    r"|(?:exigive|venc(?:id|eu|eram|imento))\w* (?:\w+ ){0,3}(?:anterior|antes|ate\b))"
)

_WITHOUT_MERITS = words(
    r"sem (?:\w+ ){0,4}merito|sem merito",
    r"art\w{0,4} ?(?:485|267|775)\b",
    r"art\w{0,4} ?(?:51|53)\b.{0,50}(?:9099|lje\b|juizados)|art\w{0,4} ?26\b.{0,30}(?:6830|lef\b|execuc)",
)
_MOOT = r"perda (?:\w+ )?d[eo] (?:objeto|interesse)"
_FEES = r"(?:custas|despesas|taxa|preparo|diligencia)"
_GROUNDS = [
    (Outcome.EXTINCAO_SEM_MERITO, "sem_merito", _WITHOUT_MERITS),
    (Outcome.ACORDO, "transacao", words(_article("487", _letter("b")), _article("269", "iii"))),
    (
        Outcome.PROCEDENTE,
        "reconhecimento",
        words(
            _article("487", _letter("a")),
            _article("269", "ii"),
            r"reconhecimento (?:juridico )?d[ao] (?:procedencia|pedido)",
        ),
    ),
    # A payment that leaves the claim with no object is not the end of an enforcement.
    (
        Outcome.EXTINCAO_SEM_MERITO,
        "causa_sem_merito",
        re.compile(rf"^(?!.*\b(?:924|794|execucao)\b).*\b{_MOOT}"),
    ),
    (
        Outcome.EXTINCAO_COM_MERITO,
        "fim_da_execucao",
        words(
            r"(?:924|925|794|795)\b|satisf[ae]|quita[cd]|adimpl|remissao da divida",
            r"cumprimento (?:integral )?d(?:a obrig|o (?:presente )?acordo)",
            r"(?<!nao )cumprido (?:integralmente )?o (?:presente )?acordo",
            rf"(?<!\bao )(?<!\bno )pagamento(?! d[aeo]s? {_FEES})",
            rf"(?:foi|foram|esta|integralmente) pag[oa]s?\b(?! [oa]s? {_FEES})",
        ),
    ),
    (
        Outcome.EXTINCAO_COM_MERITO,
        "prescricao_ou_renuncia",
        words(
            PRESCRIPTION,
            _article("487", f"ii|{_letter('c')}"),
            _article("269", "iv|v"),
            r"renuncia ao direito",
        ),
    ),
    (
        Outcome.EXTINCAO_SEM_MERITO,
        "causa_sem_merito",
        words(
            r"desist|abandon|negligencia|inercia|pressuposto|condic\w+ da acao|perempcao|litispendencia",
            r"coisa julgada|arbitragem|intransmissi|confusao|continencia|ilegitimidade|inepcia"
            r"|carencia (?:d[ae] (?:acao|interesse)|superveniente)",
            rf"(?:falta|ausencia|inexistencia) d(?!e (?:impugnac|oposic))|{_MOOT}|incompetencia",
            r"nao (?:encontrad|localizad)|inadmissibilidade|falecid|cancelamento d|contumacia",
            r"indeferi\w+ (?:\w+ ){0,3}(?:inicial|exordial)|(?:inicial|exordial) (?:\w+ )?indeferid",
            r"autos extintos por renuncia|nao comparec|deixou de comparecer",
        ),
    ),
    (Outcome.ACORDO, "transacao", words(rf"(?!acordo com|(?<=de )conciliacao){SETTLEMENT}")),
]
_SET_ASIDE = words(
    r"(?:afast|rejeit|respeitad|observad|nao (?:consumad|ocorr|ha))\w* (?:a |\w+ de |a \w+ de )?"
    rf"(?:{PRESCRIPTION}|inepcia|ilegitimidade|litispendencia|coisa julgada|incompetencia)",
    r"prescricao (?:quinquenal )?d[ao]s (?:parcelas|creditos anteriores)|desistencia do prazo",
    rf"{PRESCRIPTION},? (?:que (?:afasto|rejeito)|(?:foi |fica )?(?:afastad|rejeitad))",
    # Most cases try for a settlement before they end in some other way.
    r"(?:nao (?:houve|havendo|chegaram a(?: um)?)|sem"
    r"|(?:infrutifer|frustrad|inviavel|recusad|rejeitad)[oa]? [oa])"
    rf" (?:(?:tentativa|proposta) de )?{SETTLEMENT}",
    rf"{SETTLEMENT} (?:(?:restou|foi|resultou) )?(?:infrutifer|frustrad|recusad|nao obtid)",
)
ENFORCEMENT = words(r"execucao|cumprimento d[ea] sentenca|fase (?:de cumprimento|executiva)|obrigacao")
_ON_THE_MERITS = words(r"com (?:\w+ ){0,3}merito|art\w{0,4} ?(?:487|269)\b")
_THE_ACTION = re.compile(r"(?:julgada )? *(?:a|esta) (?:presente )?(?:acao|demanda) (?:de |\w+oria )")
CLAIM_DECIDED = words(_article("(?:487|269)", "i"), r"285-a\b")


def result_of(match: re.Match[str]) -> Outcome:
    """Return the outcome that a match of RESULT names."""
    if match["before"] or match["after"]:
        return Outcome.PARCIALMENTE_PROCEDENTE
    return Outcome.IMPROCEDENTE if match["denied"] else Outcome.PROCEDENTE


def is_on_an_incident(subject: str) -> bool:
    """Tell whether a result is an incident's. An action may be about anything: "a ação de desbloqueio"."""
    return bool(INCIDENT.search(subject)) and not _THE_ACTION.match(subject)


def read_extinction(clause: str, context: str) -> Reading:
    """Tell why a case was ended, from the clause that ends it or else from the words around it.

    "Julgo extinto" closes settlements, enforcements and rulings on the merits alike.
    """
    if RIGHT_TO_PUNISH.search(clause) or re.search(rf"\b(?:a|as|da) penas?\b|{_JUVENILE_MEASURE}", clause):
        return Reading(Outcome.OUTRA, "extincao.penal")
    # CPC 925 only says that an enforcement ends by sentence, so it gives way to a withdrawal.
    withdrawn = "desistencia" in context.partition(clause)[0].rpartition(".")[2]
    if withdrawn and set(re.findall(r"\b(?:92|79)([45])\b", clause)) == {"5"}:
        return Reading(Outcome.EXTINCAO_SEM_MERITO, "extincao.causa_sem_merito")
    on_the_merits = _ON_THE_MERITS.search(clause)
    for text in (clause, _SET_ASIDE.sub("", context)):
        for outcome, rule, pattern in _GROUNDS:
            ruled_out = on_the_merits and outcome == Outcome.EXTINCAO_SEM_MERITO and rule != "sem_merito"
            if not ruled_out and pattern.search(text):
                return Reading(outcome, f"extincao.{rule}")
    if CLAIM_DECIDED.search(clause):
        return Reading(Outcome.OUTRA, "extincao.pedido_decidido", unstated=True)
    if on_the_merits or ENFORCEMENT.search(clause):
        return Reading(Outcome.EXTINCAO_COM_MERITO, "extincao.com_merito")
    return Reading(Outcome.EXTINCAO_SEM_MERITO, "extincao.sem_fundamento", unstated=True)
