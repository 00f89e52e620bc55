"""Says what is wrong with a configuration's content, in the reader's language."""

import re
from collections.abc import Mapping, Sequence

from django.utils.translation import gettext_lazy as _

from cjur.classification.outcomes import Outcome
from slc.kernel.errors import printable

# msgspec's causes, which it gives in English only. The first that matches is used.
_CAUSES = {
    r"Expected `int` >= (?P<limit>\d+)": _("The least is %(limit)s."),
    r"Expected `int` <= (?P<limit>\d+)": _("The most is %(limit)s."),
    r"Expected `\w+` of length >= (?P<limit>\d+)": _("The least length is %(limit)s."),
    r"Expected `\w+` of length <= (?P<limit>\d+)": _("The greatest length is %(limit)s."),
    r"Expected `int`": _("Expected `int`: write a whole number, with no quotation marks."),
    r"Expected `str[^`]*`, got": _("Write a text, in quotation marks."),
    r"Expected `bool`": _("Write true or false, with no quotation marks."),
    r"Expected `array`": _("Write a list, between square brackets."),
    r"Expected `object`": _("Write an object, between curly brackets."),
    r"Invalid enum value .(?P<text>.*).\Z": _("“%(text)s” is not one of %(allowed)s."),
    r"Object missing required field `(?P<text>.*)`": _("“%(text)s” is missing."),
    r"Object contains unknown field `(?P<text>.*)`": _("“%(text)s” is not a name of this family."),
}
_A_CODE = _("Write a code: lower-case letters, digits and hyphens.")
_PATTERNS = {
    "tribunal": _("Write a branch, such as 5, or a court, such as 8.26."),
    "comeca_com": _("Write one line of text."),
}
_PLACE = re.compile(r" - at (?:`key` in )?`(\$[\w.\[\]]{0,80})`\Z")


def explain(error: Exception, choices: Mapping[str, Sequence[str]]) -> str:
    """Return the fault with its place, and with its rule counted from 1, as people count.

    `choices` has the allowed values by name, where they are not the outcomes.
    """
    cause = str(error)
    found = _PLACE.search(cause)
    if found is None:
        return _in_words(cause, "", choices)
    place = found[1]
    told = _("%(cause)s Where: %(place)s") % {
        "cause": _in_words(cause[: found.start()], place, choices),
        "place": place,
    }
    if rule := re.match(r"\$\.regras\[(\d+)\]", place):
        return _("Rule %(number)s: %(cause)s") % {"number": int(rule[1]) + 1, "cause": told}
    return told


def _in_words(cause: str, place: str, choices: Mapping[str, Sequence[str]]) -> str:
    name = place.rpartition(".")[2]
    if cause.startswith("Expected `str` matching regex"):
        return str(_PATTERNS.get(name, _A_CODE))
    allowed = ", ".join(choices.get(name, Outcome.values))
    for pattern, words in _CAUSES.items():
        if found := re.match(pattern, cause, re.DOTALL):
            slots = {slot: printable(value, 40) for slot, value in found.groupdict().items()}
            return words % {**slots, "allowed": allowed}
    return printable(cause, 300)
