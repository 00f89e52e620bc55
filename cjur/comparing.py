"""What a version of a family would change in another."""

from collections import defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from cjur import families
from cjur.classification.outcomes import Outcome
from cjur.families import Family
from cjur.models import Configuration
from slc.kernel.admin.panels import details


class Stored(str):
    """Text that is shown as it is stored, in any language."""


class Difference(NamedTuple):
    item: str
    # None where that version does not have the item.
    before: str | None
    after: str | None


def compare(current: Configuration, proposed: Configuration) -> list[Difference]:
    read = {Family.CODES: _codes, Family.RETENTION: _values}.get(Family(proposed.family), _rules)
    differences = list(read(current.content, proposed.content))
    if current.owner != proposed.owner:
        differences.append(Difference(_("Owner"), current.owner, proposed.owner))
    return differences


def _codes(*contents: Any) -> Iterator[Difference]:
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
    return (Difference(", ".join(numbers), was, becomes) for (was, becomes), numbers in moved.items())


def _values(before: Any, after: Any) -> Iterator[Difference]:
    changed = (name for name in after if before[name] != after[name])
    return (Difference(Stored(name), str(before[name]), str(after[name])) for name in changed)


def _rules(*contents: Any) -> Iterator[Difference]:
    """A rule is numbered as in the proposed version, or as in the one in force if it goes."""
    before, after = ([_rule(rule) for rule in content["regras"]] for content in contents)
    for change, old, old_end, new, new_end in SequenceMatcher(None, before, after, False).get_opcodes():
        if change != "equal":
            for offset, pair in enumerate(zip_longest(before[old:old_end], after[new:new_end])):
                number = (old if pair[1] is None else new) + offset + 1
                yield Difference(_("Rule %(number)s") % {"number": number}, *pair)


def _rule(rule: dict[str, Any]) -> Stored:
    told = {name: ", ".join(value) if isinstance(value, list) else value for name, value in rule.items()}
    return Stored(details(dict(sorted(told.items()))))
