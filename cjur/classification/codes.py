"""What each code of the CNJ's movement table (TPU) says about a sentence.

The codes are those of the table of 2026-04-09. Their outcomes are model-labelled.
"""

from collections import Counter
from itertools import chain
from typing import Annotated

import msgspec
from django.utils.translation import gettext as _

from cjur.classification.outcomes import Outcome

Code = Annotated[int, msgspec.Meta(ge=0, lt=2**31)]

# Headings of the table: a court that sends one has judged, and has not said what or how.
HEADINGS = frozenset({193, 210, 212, 214, 218, 385, 12450, 12661})
# Sentences whose result is only in the text, such as approving a lay judge's draft.
RESULT_IN_TEXT = frozenset({12187, 12649, 12650})

_JUDGMENTS = {
    Outcome.PROCEDENTE: "219 442 444-445 11401-11403 11795 12329 15211-15212",
    Outcome.PARCIALMENTE_PROCEDENTE: "221 450 452-453 11404-11406 12330 15213-15214",
    Outcome.IMPROCEDENTE: "220 446 448-449 11407-11409 12331",
    Outcome.ACORDO: "466 14099",
    Outcome.EXTINCAO_SEM_MERITO: (
        "228 454 456-465 472-473 11374-11381 12256 12298 12319 12325 12459 12617 14848 15245 15249-15251"
    ),
    Outcome.EXTINCAO_COM_MERITO: "196 455 471",
    Outcome.OUTRA: (
        "202 208 443 447 451 884 973 1042-1050 10961 10964-10965 11394 11396 11411 11801 11876-11879 "
        "12028 12041 12187 12451-12453 12458 12475 12615-12616 12649-12654 12660 12662-12663 12665-12677 "
        "12735 12738 12792 14210-14211 14219 14937 15022-15024 15026-15030 15252-15266 15322"
    ),
    Outcome.NAO_SENTENCA: (
        "193 198 200 210 212 214 218 230 235-242 244 385 853 871 900-901 972 10953 11373 11796 "
        "12032-12034 12184 12252-12254 12257-12258 12321-12324 12326-12328 12433-12443 12450 12661 12664 "
        "12678-12724 14213-14218 14680 14777-14778 15165-15166 15408"
    ),
}
_OTHER_ACTS = (
    "1 3 7 11 14-16 18 22 25-26 36 48 51 56 60 63 67 83 85 92 104-106 108 112-113 115 117-118 122-123 "
    "128 132-133 135 137-138 146 151 157 160 163 172 175 190 206-207 245-246 263-266 268-272 275-279 "
    "311 313 332 334-335 339 347-349 352-355 357-358 371 373-374 377-378 381 383 388-394 399-400 402 "
    "404 417 429-434 478-481 488 493 581 785 787-788 792 799 803-804 817-819 821 823-824 848-849 861 "
    "865-867 869-870 873 888-889 892-893 897-898 905 928 940-941 944-945 947 960-961 968 970-971 "
    "977-982 985 987-988 990 1002-1004 1008-1011 1013-1019 1051-1055 1059-1063 10962-10963 10966 "
    "11002-11003 11008-11025 11382-11385 11393 11395 11415 11423-11426 11554 11792 11975 11983 12029 "
    "12035-12040 12065-12068 12092-12116 12140-12151 12163-12183 12185-12186 12188-12189 12198-12215 "
    "12255 12259-12297 12299-12318 12320 12332 12359 12387 12421-12422 12425 12427-12432 12444-12449 "
    "12454-12457 12467 12472-12474 12476-12479 12522-12540 12548 12606-12611 12614 12618-12619 "
    "12621-12624 12646-12648 12655-12659 12733-12734 12736-12737 12739-12753 12759 12765-12769 "
    "14091-14096 14212 14230-14235 14681-14683 14702 14730 14732-14733 14736-14739 14776 14901-14908 "
    "14961 14968-14985 14997-15000 15009 15021 15025 15032 15045 15049-15050 15057-15065 15067 "
    "15078-15086 15092-15103 15157-15158 15162-15164 15168 15183 15185-15186 15188 15200-15210 15216 "
    "15223 15225-15227 15229-15235 15237-15238 15244 15246-15248 15366 15409 15413-15422 15424-15427 "
    "15486-15510 15530-15531 15538-15542 15547-15548 15561-15565 15569 15579-15583 15585 15587 15589 "
    "15621-15622 15625-15627 15693 15695-15696 15711-15719 15721 15725-15730"
)


class CodeTable(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The codes under "Julgamento" by outcome, and the codes of every other act."""

    julgamentos: dict[Outcome, frozenset[Code]]
    outros_atos: frozenset[Code] = frozenset()

    def __post_init__(self) -> None:
        groups = [*self.julgamentos.values(), self.outros_atos]
        if sum(map(len, groups)) != len(frozenset().union(*groups)):
            [(code, _count)] = Counter(chain(*groups)).most_common(1)
            raise ValueError(_("A code is listed under two meanings: %(code)s.") % {"code": code})

    def meanings(self) -> dict[int, Outcome | None]:
        """Return every code with its outcome, which is None for another act."""
        judgments = {code: outcome for outcome, codes in self.julgamentos.items() for code in codes}
        return {**dict.fromkeys(self.outros_atos), **judgments}

    def outcome_of(self, code: int | None) -> Outcome | None:
        """Return the outcome of a code under "Julgamento", or None for any other."""
        return next((outcome for outcome, codes in self.julgamentos.items() if code in codes), None)


def _expand(spans: str) -> frozenset[int]:
    bounds = (span.split("-") for span in spans.split())
    return frozenset(code for ends in bounds for code in range(int(ends[0]), int(ends[-1]) + 1))


NATIONAL_TABLE = CodeTable(
    {outcome: _expand(spans) for outcome, spans in _JUDGMENTS.items()}, _expand(_OTHER_ACTS)
)
