"""What a version of a family would change in the one in force."""

from collections import defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import Any

from django.utils.translation import gettext as _

from cjur import configuring, families
from cjur.classification.outcomes import Outcome
from cjur.families import Family
from cjur.models import Configuration
from slc.kernel.admin.panels import Panel, code, details

Row = tuple[Any, Any, Any]


def panel(proposed: Configuration) -> Panel:
    current = configuring.in_force(proposed.family)
    compare = {Family.CODES: _codes, Family.RETENTION: _values}.get(Family(proposed.family), _rules)
    rows = list(compare(current.content, proposed.content))
    if current.owner != proposed.owner:
        rows.append((_("Owner"), current.owner, proposed.owner))
    headers = [_("Item"), _("In force (v%(version)s)") % {"version": current.version}, str(proposed)]
    return Panel(
        _("Differences from the version in force"), headers, rows or [(_("Nothing differs."), "", "")]
    )


def _codes(*contents: Any) -> Iterator[Row]:
    """Group the codes that move alike. Those that had a meaning come first, as they matter most."""
    before, after = (families.read(Family.CODES, content).meanings() for content in contents)

    def in_words(meanings: dict[int, Outcome | None], number: int) -> str | None:
        if number not in meanings:
            return None
        outcome = meanings[number]
        return str(outcome.label) if outcome else _("Another act")

    moved = defaultdict(list)
    changed = {number for number, _meaning in before.items() ^ after.items()}
    for number in sorted(changed, key=lambda number: (number not in before, number)):
        moved[in_words(before, number), in_words(after, number)].append(str(number))
    return ((", ".join(numbers), was, becomes) for (was, becomes), numbers in moved.items())


def _values(before: Any, after: Any) -> Iterator[Row]:
    return ((code(name), before[name], after[name]) for name in after if before[name] != after[name])


def _rules(*contents: Any) -> Iterator[Row]:
    """A rule is numbered as in the proposed version, or as in the one in force if it goes."""
    before, after = ([_rule(rule) for rule in content["regras"]] for content in contents)
    for change, old, old_end, new, new_end in SequenceMatcher(None, before, after, False).get_opcodes():
        if change != "equal":
            for offset, pair in enumerate(zip_longest(before[old:old_end], after[new:new_end])):
                number = (old if pair[1] is None else new) + offset + 1
                yield _("Rule %(number)s") % {"number": number}, code(pair[0]) or None, code(pair[1]) or None


def _rule(rule: dict[str, Any]) -> str:
    told = {name: ", ".join(value) if isinstance(value, list) else value for name, value in rule.items()}
    return details(dict(sorted(told.items())))
