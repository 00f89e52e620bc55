"""Evens out what differs only by a writer's habit: a stamp, a footer, spacing, citations, full stops.

It is kept out of `normalize`, which also decides what a stored `frases` rule matches.
"""

import re

_MONTH = r"(?:jan|fev|mar|abr|mai|jun|jul|ago|set|out|nov|dez)[a-z]{0,6}"
_DATE = rf"\d\d?(?:[/-]\d\d?[/-]|o? de {_MONTH} de |[ /-]{_MONTH}\.?[ /-])\d{{2,4}}|\d{{4}}-\d\d-\d\d"
_TIME = r"(?:,? (?:as |- )?|t)\d\d?[:h]\d\d(?::\d\d|min)?"
# With no mark after it, "em 12/03/2020" opens an account of the past.
_STAMP = (
    rf"(?:data: )?(?:{_DATE})(?:{_TIME})?|em (?:{_DATE})(?:{_TIME})?(?=:| -)"
    r"|(?:processo|proc|autos)(?: digital| eletronico)?(?: n(?:o|umero)?)?[ .:]{1,3}(?:o )?\d[\d/-]{9,24}"
)
_STAMPS = re.compile(rf"^(?:(?:{_STAMP})[ .:|-]{{1,3}}){{1,3}}")
_CLOSING_DATE = re.compile(rf"(?:,? em|,)? \(?(?:{_DATE})(?:{_TIME})?\)?\.?$")
# What a gazette or a court's system adds below the act.
_FOOTER = re.compile(
    r"(?:(?: - |(?<=[.)]) )adv(?:s|ogad[oa]s?)?\.?:(?:[,; -]+[a-z\[][a-z'\[\] ]{2,60}\(oab\b[^()]{0,30}\))+"
    r"| \((?:id|evento)[ :]{1,2}[0-9a-f]{1,12}\)"
    r"|(?: - |(?<=[.)]) )(?:documento )?assinado (?:digital|eletronica)mente(?:,? (?:nos termos|na forma) d"
    r"|,? conforme )?(?:a lei (?:no? )?11419/(?:20)?06)?(?:, conforme impressao a margem direita)?"
    r")\.?$"
)
FOOTER_LENGTH = 1_000
# A PDF breaks a word at the line's end. A pronoun has a hyphen of its own: "cite- se".
_BROKEN_WORD = re.compile(r"(?<=[a-z])- (?!(?:se|lhes?|[oa]s?)\b)(?=[a-z]{2})")
_THE_MATTER = (
    r"(?:processo|feito|acao|demanda|execucao|reclamacao|recurso|agravo|incidente|pedido|acordo|transacao)\b"
)
# No period opens on these words, so the name before them has not ended one.
_GOES_ON = (
    r"[,.;)]| (?:e|para|contra|em face|(?:com|sem) \w+ d[eo] merito|ao pagamento|a \w+[aei]r"
    r"|(?:parcialmente )?(?:im)?procedentes?(?! [oa]s? ))\b"
)

_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r" (?=[,;:]|\.(?!\.))", ""),
        (_STAMPS.pattern, ""),
        (rf"\b(s[ /]a|cia|jr|epp|eireli)\.(?={_GOES_ON})", r"\1"),
        (r"\bc[. ]{1,2}p[. ]{1,2}c\b(?:\.(?=[,.;)]))?", "cpc"),
        (r"\b(art(?:igo)?s?) n ?o? ?(?=\d)", r"\1 "),
        (r"\bin limine(?: litis)?\b", "liminarmente"),
        (r"\bcpc (?=\d{3}\b)", "cpc, art "),
        (rf"\b(d?)este (?={_THE_MATTER})", r"\1o presente "),
        (rf"\b(d?)esta (?={_THE_MATTER})", r"\1a presente "),
        # A gazette runs its paragraphs together: "Vistos.Julgo". Initials such as "P.R.I." stay as they are.
        (r"(?:(?<=[,;:])|(?<=[a-z]{2}\.)|(?<=[\d)]\.))(?=[a-z])", " "),
    ]
]


def even_out(text: str) -> str:
    """Return a normalized text in the one style that the rules are written for."""
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    footer = _FOOTER.search(text, max(0, len(text) - FOOTER_LENGTH))
    return text[: footer.start()] if footer else text


def past_a_stamp(text: str) -> str:
    """Return a normalized text without the date or the case's number in front of it."""
    return _STAMPS.sub("", text)


def before_a_date(title: str) -> str:
    """Return a title without the date that ends it: "desistencia em 12/03/2026"."""
    return _CLOSING_DATE.sub("", title)


def join_broken_words(text: str) -> str:
    """Take each hyphen before a space for a line's end, though it may be a dash: "sentenca- extincao"."""
    return _BROKEN_WORD.sub("", text)
