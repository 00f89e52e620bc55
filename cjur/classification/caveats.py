"""The words around a title or a verb which show that no sentence is being given here and now."""

import re
from collections.abc import Sequence

from cjur.classification.grounds import APPEAL, DECLARATION, words

# "Extinta a execução, arquivem-se os autos" recalls a sentence on the way to something else.
_RECALLS = re.compile(
    r", (?:\w+-(?:se|me)|[oa]s? (?:parte|autor|reu?\b|requer(?:ente|id)|exequente|executad|credor|devedor)\w*"
    r"|nada|resta|cabe|nao (?:ha|cabe|sao|e|se)|(?:os autos |o feito |o processo )?(?:foi|foram)|descabe"
    r"|apela|recorre|\w{3,}(?:ou|aram)|interpos"
    r"|(?:in)?defiro|determino|suspendo|passo)\b"
    r"|, (?:\w+ ){0,3}(?:(?:pode|deve|cabe|se|fica|te|have)rao?|podem?|devem?|compete|incumbe|impoe)\b"
    r"|\bno (?:id|evento|mov|indexador) ?\d"
    r"|\b(?:as?|nas?) (?:fls?|folhas?)\b|\b(?:se requer|se impoe|afastad[oa]|aguardando)\b"
)
# These orders follow an old sentence more often than they close a new one.
NEXT_STEP = re.compile(
    r", (?:(?:diga|requeira|providencie|comprove|recolha|apresente|informe|promova|esclareca|manifeste|junte"
    r"|indique|cumpra|traga|suba|torne|retorne|volte|venha)m?|(?:ciencia|vista) a[os]?|ao arquivo|libero"
    r"|deixo de (?:apreciar|analisar))\b"
)
_SENTENCED = re.compile(r"(?:processo|feito|autos) sentenciados?")
_AN_ORDER = words(r"(?:(?:in)?defiro|determino|mantenho|recebo|nada|\w+-se)\b")
VOID = words(
    r"(?:moviment|lancament|evento)\w* (?:cancelad|excluid|equivocad|indevid|invalidad)",
    r"lancad[oa] (?:por (?:engano|equivoco)|indevidamente|equivocadamente)|tornad[oa] sem efeito",
)
_OLD_NEWS = words(rf"{APPEAL} (?:\w+ ){{0,4}}(?:(?:des|im)?provid|negad|conhecid)|nada a (?:prover|deferir)")
# "Extinto" says that it was done. "Extinção" names a subject, and waits for what is said of it.
_NOUN = re.compile(
    r"(?!(?:\w+ ){0,3}"
    r"(?:(?:julg|homolog|prolat|exar|deneg|declar|decret|pronunci)ad|proferid|extint)[oa]s?\b)"
    r"(?:sentenca|sentenciado|\w+(?:cao|cia|mento))\b"
)
_SAID_OF_IT = re.compile(
    r"(?<![ (]d[oa])(?<! [oae])(?<! parte)(?<! ao)(?<! pel[oa])(?<!registro)(?<!inicial)"
    r"(?<!inicial foi)(?<!inicial liminarmente)(?<!liminar)(?<!tutela)"
    r" (?:(?:requer|indefer|discut|mant|descumpr)id"
    r"|(?:pleite|solicit|comunic|adi|sustent|aleg|public|disponibiliz"
    r"|registr|transit|anul|reform|confirm|cass)ad|distribuid)[oa]\b(?! em audiencia)"
)
STILL_TO_COME = words(
    r"pedido(?:$| d(?!.*homologad))|requeri(?:mento|d[oa]$)|proposta|minuta",
    r"aguard(?!\w+(?:-se)? (?:o )?(?:cumprim|pagam))",
    r"pendente|prazo(?:$| para)|distribui",
    r"(?:indeferid|rejeitad|afastad|negad)[oa]$|conver(?:to|tid)|pronuncia$|cumprimento$",
    r"(?:manifest|intim|cit)em?-se|digam?\b|vista\b",
)
# A gazette heads every act of a case with its class.
A_CLASS = re.compile(r"homologacao d[ae] transacao extrajudicial$|extincao consensual")
# The national table gives this name to a stay (15238). The sentence is "Homologação de Transação" (466).
A_STAY = "homologacao de acordo ou transacao"

# The verbs of a party, a prosecutor or a member of a panel, who conclude in the same words as a judge.
ASKS = (
    r"(?:requer(?:em?|emos|-se|eu|eram)?|requeiro|ped(?:em?|iu|iram)|pleite(?:iam?|ou|aram)"
    r"|(?:pugn|postul|opin)(?:o|am?|ou|aram)|espera|manifesta|dign[ea]-se|acordam|voto)\b"
)
# What leads up to a verb that does not rule: a denial, a request or a quotation.
NOT_RULING = re.compile(
    r"\b(?:nao|nem|deixo de|deixa de|em que) (?:[oa]s? |cabe |ha como )?$"
    r"|\b(?:onde se le|leia-se|(?:a|fazer|deve|devendo|devera) constar)\b[^.]*$"
    r"|\b(?:verbis|transcrevo|transcrit[oa]|seguinte (?:redacao|dispositivo)|(?:minuta|modelo) de"
    r"|cuj[oa] (?:dispositivo|teor)"
    r"|decidiu|dispos\b|constou|consignou|determinou|assim (?:restou|decidid|redigid|lancad)"
    r"|(?:sentenca|decisao) (?:de fls? \S+ ?)?(?:anterior|recorrida|embargada|exequenda|apelada|diz|(?=\()))"
    r"""(?:(?!profiro|passo a|decido)[^.:"]){0,60}[:"][^.]*(?:\.\.\.[^.]*)?$"""
    r"|\bjulgou\b[^.:]{0,100}\b(?:dispositivo|seguintes termos):[^.]*$"
    # An open quotation runs on past a full stop.
    r"""|\b(?:consta [dn]|a sentenca (?:foi|e|tem)\b|o (?:dispositivo|titulo|acordao) )"""
    r"""[^.:"]{0,60}: ?"[^"]*$"""
)
REPORTED = words(
    r"sentenca|requer|pede|pediu|pugn|postul|pleite|sobreveio|proferi|prolatad|sob pena|caso|opin|parecer",
    r"(?:acolheu|rejeitou|julgou|homologou|reconheceu|decidiu|entendeu|foi)\b",
)

# A headnote names its topics as a title does, and then answers them.
HEADNOTE = words(
    r"(?:(?:im)?possibilidade|(?:des)?cabimento|inocorrencia|nao (?:ocorrencia|configuracao)|inviabilidade)"
    r"(?:$| d[ae] (?:extin|homolog|julg))",
    r"(?:irresignacao|insurgencia|inconformismo|precedentes)\b",
    r"(?:recurso|apelo|apelacao) (?:d[aeo]s?|interpost[oa]) (?!.*\bprazo)",
)
# These look back on a sentence from above. A docket may use some of them as the case's subject.
_REVIEWED = words(
    r"(?:manutencao|reforma|anulacao|afastamento|recurso|nao cabimento)"
    r"(?:$| que se| da (?:r )?(?:sentenca|decisao))",
    r"(?:decisao|decisum) (?:mantid|reformad|anulad)|(?:apelam?|recorrem?|insurgem?-se) [oa]s? ",
)
_GIVEN_BELOW = re.compile(
    r"\b(?:na (?:instancia de )?origem|(?:em|no) (?:primeiro|1o) grau|em (?:primeira|1a) instancia"
    r"|que se mantem|pela (?:r )?sentenca|acordao|em outr[oa] (?:juizo|processo|feito|acao)"
    r"|(?:perante o|pelo) (?:tj\w*|tr[ft]\w*|st[jf]|tribunal(?! do juri)))\b"
)
# A headnote says what it makes of the sentence, or who appeals and for what. A docket may give the term.
_WEIGHED = re.compile(
    r"\b(?:bem (?:decretad|reconhecid|lancad)|(?:atacad|combatid|impugnad|recorrid)[oa] (?:por|pel)"
    r"|que (?:nao )?(?:deve|merece|comporta|era|prevalece|subsiste)\b|(?:da|contra a) qual\b)"
)
_NEXT_TOPIC = words(
    rf"(?!{DECLARATION}|remessa|reexame){APPEAL}(?!.*\b(?:prazo|dias|cabivel|ate)\b)",
    r"(?:\w+ ){1,2}que (?:recorre|apela|se insurge)|(?:razoes|perda do (?:objeto|interesse)) recursa",
    r"(?:pleito|pretensao|pedido) (?:de |a )?(?:reforma|majoracao|reducao|anulacao|absolutori|recursal)",
    r"(?:ocorrencia|nulidade|acerto|cerceamento de defesa)$",
    r"(?:quantum|valor|indenizacao|honorarios) (?:\w+ )?(?:mantid|reduzid|majorad)",
)
# A panel's ruling closes with its vote, or with the source that cites it. A jury also votes.
BY_A_PANEL = re.compile(
    r"^(?!.*\b(?:juri|conselho|junta)\b).{0,120}?[,.-] ?"
    r"(?:(?:por maioria|(?:por|a) unanimidade|(?:decisao |votacao )?unanime|v u)(?: de votos)?\W*$"
    r"|\([^()]{0,80}\brel(?:\.|atora?) (?:min|des)[^()]{0,120}\)\W*$)"
)

# CPC 354 and 356: a ruling on part of a case is an interlocutory decision.
PART_OF_THE_MERITS = words(
    r"art\w{0,4} ?356\b(?! do (?:codigo civil|cc\b))|julgamento (?:antecipado )?parcial",
    r"decreto liminarmente o divorcio|divorcio liminar",
)
_AS_TO = r"(?:quanto|relacao) a(?!\w{0,2} (?:custas|despesas|honorarios|depositos?|documentos))"
PART_OF_THE_CASE = words(
    r"pross(?:ig|egu)[^.]{0,50}\b(?:quanto|relacao|demais|remanescente|apenas|somente"
    r"|(?:contra|em face d?)\w{0,2} (?:[oa]s? )?(?:co-?rr?e|outr|primeir|segund))",
    rf"{_AS_TO}[^.]{{0,120}}(?:\. [^.]{{0,40}})?"
    r"\b(?:cite-se|pross(?:iga|eguindo|eguira)(?![^.]{0,40}principa))",
    r"(?:feito|processo|execucao|acao|demanda)(?: principal)? (?:\w+ )?"
    r"(?:prossegu(?:e|ira|ir)|segu(?:e|ira)|continua(?:ra)?) "
    r"(?:contra|quanto|em (?:face|relacao)|seu curso|com)\b",
    r"siga(?:-se)? (?:\w+ ){0,3}(?:contra|quanto|em (?:face|relacao))\b",
    rf"{_AS_TO}[^.]{{0,120}}(?:\. [^.]{{0,60}})?"
    r"\b(?:exclu[^.]{0,60}\bpolo|especifiquem|dos demais)",
    rf"{_AS_TO}[^.]{{0,160}}\.(?:[^.]{{0,20}}\.)?[^.]{{0,60}}\bdemais\b"
    r"(?! (?:pedidos|questoes) (?:\w+ )?prejud| (?:disposic|providenc|formalidad))",
    r"desistencia (?:\w+ ){0,2}(?:quanto|em relacao) a\w* (?:co-? ?rr?e|corre|segund|terceir)",
    # With no article it is one claim of several (code 12467).
    r"desistencia de (?:(?:um|parte) dos pedidos|pedido\b(?!.{0,80}\bextin))",
    r"merito,? (?:no particular|nes[st]e (?:ponto|particular))",
    r"exti[^.]{0,60}\b(?:apenas|somente|unicamente|exclusivamente) (?:quanto a|em relacao a|o pedido de)",
    r"devendo [oa] (?:feito|processo|execucao|acao|demanda) (?:continuar|seguir|prosseguir)",
    r"firmo a competencia|(?<=\. )citem?-se\b(?![^.]{0,120}(?:recurs|apela|contrarraz|33[12]|inadimpl|pag))",
    r"prossiga-se pel[oa] (?:principal|saldo|restante)",
    r"aguarde-se (?:\w+ ){0,4}contestacao|digam (?:\w+ ){0,4}provas",
    r"354,? (?:caput e )?par\w* unico|(?:dou|declaro) [^.]{0,20}saneado|designo audiencia|fica designad",
    r"parcialmente extint|extint[oa] (?:\w+ ){0,2}(?:apenas|somente|exclusivamente) (?:em relacao|quanto)",
)
# A ruling that names one defendant or one claim, where there must be others.
ONE_OF_SEVERAL = re.compile(
    r"[^.;]{0,120}?\b(?:quanto|(?:em|com) relacao) a(?:os?|s)? (?:el[ea]s?\b|pedidos? de |co-? ?rr?e"
    r"|(?:primeir|segund|terceir)[oa] |(?:reu?s?|(?:requerid|executad|reclamad)[oa]s?) nao citad)"
)
# A settlement says what will go on if it is broken. Against other defendants, the case goes on anyway.
_IF_BROKEN = re.compile(
    r"(?<=[.,;] )(?:(?:(?:em caso|no caso|na hipotese) de|havendo|no) "
    r"(?:descumprim|inadimpl|nao pagam|atraso)"
    r"|(?:descumprid|inadimplid)[oa] [oa]\b|nao (?:havendo|sendo) (?:o )?(?:pag|cumpri))"
    r"(?![^.;]{0,200}\b(?:demais|outr[oa]s?|segund[oa]|co-?rr?eu?s?)\b)[^.;]{0,200}"
)
# Embargos are a case of their own, and the enforcement that they held up is another.
_ENDS_EMBARGOS = re.compile(
    r"[^.]{0,20}\b(?:extint[oa]s|extingo|inicial d)[^.]{0,20}?os (?:presentes )?embargos\b"
    r"(?![^.]{0,80}\b(?:apenas|somente|em parte)|(?:(?!prossi?e?g)[^.]){0,80}\b(?:quanto|relacao) a)"
)


def leaves_a_part(ending: str) -> bool:
    """Tell whether the case goes on after the ruling that opens `ending`."""
    return not _ENDS_EMBARGOS.match(ending) and bool(PART_OF_THE_CASE.search(_IF_BROKEN.sub("", ending)))


def is_reported(part: str, following: str) -> bool:
    """Tell whether a title's part speaks of a sentence that is past, or only asked for."""
    if _RECALLS.search(part) or _OLD_NEWS.match(following):
        return True
    if "homologad" in part and following.startswith("descumpri"):
        return True
    return bool(_NOUN.match(part) and _SAID_OF_IT.search(part))


def is_under_review(act: str, following: str) -> bool:
    """Tell whether a title may be an appeal's account of the sentence: "Improcedência. Manutenção"."""
    return bool(_GIVEN_BELOW.search(act) or _REVIEWED.match(following))


def opens_an_order(act: str, following: str) -> bool:
    """Tell whether a judge notes where the case stands, and goes on: "Feito sentenciado. Defiro a vista"."""
    return bool(_SENTENCED.fullmatch(act) and _AN_ORDER.match(following))


def reads_as_a_headnote(act: str, description: Sequence[str]) -> bool:
    """Tell whether a title goes on as an appeal's headnote does: "Procedência. Recurso defensivo"."""
    return bool(_WEIGHED.search(act)) or any(map(_NEXT_TOPIC.match, description))


def names_a_subject(part: str) -> bool:
    """A result is more than a subject, though it is a noun."""
    return bool(_NOUN.match(part)) and "procedencia" not in part
