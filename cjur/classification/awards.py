"""Restates an award in its plainest words ("condeno a ré a pagar"), so that one rule reads them all."""

import re

from cjur.classification.claims import CLAIMANT, DEFENDANT

VERB = r"(?:condeno|(?:decido|resolvo) condenar)"
ADVERB = r"(?:,? (?:ainda|assim|pois|portanto|tambem|\w+mente),?)?"

_PARTY = rf"(?P<party>(?P<article>[oa]s?) {DEFENDANT})"
_CONDEMNED = rf"condenad[oa]s?{ADVERB}(?= (?:a|ao|no) )"
# The past tense ("ficou condenada") recalls an award.
_FORMS = [
    re.compile(pattern)
    for pattern in (
        rf"\b{VERB}{ADVERB} {_PARTY}",
        rf"\bficam?{ADVERB} {_PARTY}{ADVERB} {_CONDEMNED}",
        rf"\bficam? condenad[oa]s? {_PARTY}(?= (?:a|ao|no) )",
        rf"(?:^|(?<=[.,;] )){_PARTY} ficam?{ADVERB} {_CONDEMNED}",
    )
]
# A pronoun is the defendant only where the defendant is the subject just before it, and no claimant is named.
_BY_PRONOUN = re.compile(
    rf"(?:^|(?<=\. ))(?P<lead>{_PARTY}(?:(?!\b{CLAIMANT})[^.]){{0,120}}?(?:\. (?:\w+, )?|[,;] | e ))"
    rf"{VERB}-(?P=article)\b{ADVERB}"
)


def restate_awards(text: str) -> str:
    if "conden" not in text:
        return text
    for form in _FORMS:
        text = form.sub(r"condeno \g<party>", text)
    return _BY_PRONOUN.sub(r"\g<lead>condeno \g<party>", text)
