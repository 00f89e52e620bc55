import json
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from cjur import comparing, configuring, families, trials
from cjur.families import Family
from cjur.models import Configuration
from slc.kernel import clock
from slc.kernel.access.actors import SYSTEM
from slc.kernel.errors import Refusal


class Command(BaseCommand):
    help = "List, show, draft, compare, try, publish and roll back versions of CJUR's configuration families."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        actions.add_parser("list", help="every version of every family")
        show = actions.add_parser("show", help="print a version's content, by default the one in force")
        draft = actions.add_parser("draft", help="store a JSON file as the next version")
        diff = actions.add_parser("diff", help="show how a version differs from the one in force")
        trial = actions.add_parser("try", help="show what a version would change in past events")
        publish = actions.add_parser("publish", help="put a draft in force")
        rollback = actions.add_parser("rollback", help="return to the version that the one in force replaced")
        for action in (show, draft, diff, trial, publish, rollback):
            action.add_argument("family", choices=Family.values)
        show.add_argument("number", type=int, nargs="?", metavar="version")
        for action in (diff, trial, publish):
            action.add_argument("number", type=int, metavar="version")
        publish.add_argument("--replacing", type=int, metavar="version", help="refuse if another is in force")
        draft.add_argument("file", type=Path)
        draft.add_argument("--owner", default="", help="the code of the team that answers for the family")

    def handle(self, *, action: str, **options: Any) -> None:
        try:
            for line in self._run(action, options):
                self.stdout.write(line)
        except (OSError, UnicodeError, Refusal) as error:
            raise CommandError(str(error)) from None

    def _run(self, action: str, options: dict[str, Any]) -> list[str]:
        now = clock.now()
        if action == "list":
            return [_summary(row) for row in Configuration.objects.order_by("family", "version")]
        chosen = _find(options["family"], options.get("number"))
        match action:
            case "show":
                return [json.dumps(chosen.content, indent=2, ensure_ascii=False)]
            case "diff":
                return _differences(chosen)
            case "try":
                trial = trials.try_out(chosen, now=now)
                return [
                    *(f"{item.processing}: {item.before} -> {item.after}" for item in trial.changes),
                    f"{len(trial.changes)} of {trial.examined} events would change, "
                    f"and {trial.bodies_to_erase} bodies would be erased.",
                ]
            case "draft":
                content = families.parse(options["file"].read_text(encoding="utf-8-sig"))
                chosen = configuring.draft(
                    chosen.family, content, owner=options["owner"], actor=SYSTEM, now=now
                )
            case "publish":
                seen = options.get("replacing")
                configuring.publish(chosen, seen="" if seen is None else str(seen), actor=SYSTEM, now=now)
            case "rollback":
                chosen = configuring.roll_back(chosen, actor=SYSTEM, now=now)
        return [_summary(chosen)]


def _find(family: str, version: int | None) -> Configuration:
    if version is None:
        return configuring.in_force(family)
    try:
        return Configuration.objects.get(family=family, version=version)
    except Configuration.DoesNotExist:
        raise CommandError(f"{family} has no version {version}.") from None


def _differences(proposed: Configuration) -> list[str]:
    current = configuring.in_force(proposed.family)
    found = comparing.compare(current, proposed)
    return [
        *(f"{item}: {before or 'absent'} -> {after or 'absent'}" for item, before, after in found),
        f"Differences from version {current.version}, which is in force: {len(found)}.",
    ]


def _summary(row: Configuration) -> str:
    standing = "in force" if row.in_force else "out of force" if row.published_at else "draft"
    return f"{row.family} version {row.version}: {standing}, owned by {row.owner}"
