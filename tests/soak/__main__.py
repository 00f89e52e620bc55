"""`make soak`: play many seeds, on every core, with a PostgreSQL of its own."""

import argparse
import gc
import multiprocessing
import os
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

import django
from django.core.management import call_command
from django.db import connection
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from slc.demo.embedded.servers import postgresql

# With fewer seeds, a kind of fault may be missing by chance.
ENOUGH_FOR_EVERY_KIND = 300
# Emptying the tables leaves dead rows behind, which each later query would read through.
SEEDS_PER_VACUUM = 20

_worker = {}


def main():
    parser = argparse.ArgumentParser(prog="make soak ARGS=", description=__doc__)
    parser.add_argument("--seeds", type=int, default=1000, help="how many to play (1000)")
    parser.add_argument("--first", type=int, default=0, help="the first of them (0)")
    parser.add_argument("--seed", type=int, help="replay this one alone, and tell its story")
    parser.add_argument("--lies", action="store_true", help="play days in which something false is said")
    parser.add_argument("--jobs", type=int, default=min(os.cpu_count(), 8), help="processes (one a core)")
    options = parser.parse_args()
    replay = options.seed is not None
    seeds = [options.seed] if replay else range(options.first, options.first + options.seeds)
    console, started = Console(markup=False, highlight=False, soft_wrap=True), time.monotonic()

    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="slc-soak-")))
        os.environ["DATABASE_URL"] = stack.enter_context(postgresql(folder / "postgresql", durable=False)).url
        os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
        django.setup()
        with console.status("Preparing the database"):
            _prepare_template()
        days = _worker["days"] = _kind_of_days(options.lies)
        jobs = min(options.jobs, len(seeds))
        pool = stack.enter_context(multiprocessing.get_context("fork").Pool(jobs, _start_worker, [folder]))
        played = _follow(pool.imap_unordered(_play, seeds), len(seeds), console, replay)
        missed = [] if len(seeds) < ENOUGH_FOR_EVERY_KIND else _plant_faults(pool, seeds, console)
        pool.close()
        pool.join()

    missing = _report(played, days.KINDS, console)
    failed = sorted(one.seed for one in played if one.faults)
    cpu = sum(os.times()[:4])
    console.print(
        f"{len(played) - len(failed)} of {len(played)} seeds passed, with "
        f"{sum(one.operations for one in played)} operations, in {time.monotonic() - started:.0f} s "
        f"({cpu:.0f} s of CPU, PostgreSQL's included)."
    )
    problems = {"Seeds that failed": failed, "Planted faults that were missed": missed}
    if len(seeds) >= ENOUGH_FOR_EVERY_KIND:
        problems["Kinds that never fired"] = missing
    for title, found in problems.items():
        if found:
            console.print(f"{title}: {', '.join(map(str, found))}", style="red")
    return int(any(problems.values()))


def _kind_of_days(lies):
    # These need Django set up.
    from tests.soak.day import Days
    from tests.soak.lying_day import LyingDays

    return LyingDays if lies else Days


def _prepare_template():
    with connection.cursor() as cursor:
        cursor.execute("CREATE DATABASE soak")
    _use("soak")
    call_command("migrate", verbosity=0)
    _use("postgres")


def _use(database):
    connection.close()
    connection.settings_dict["NAME"] = database


def _start_worker(folder):
    # These need Django set up.
    from slc.demo.custody import local_custody
    from tests.fixtures.custody import authority

    name = f"soak_{os.getpid()}"
    with connection.cursor() as cursor:
        cursor.execute(f"CREATE DATABASE {name} TEMPLATE soak")
    _use(name)
    _worker["stack"] = stack = ExitStack()
    _worker["custody"] = stack.enter_context(local_custody("software", folder / name))
    _worker["custody"].trust(authority().certificate)
    _worker["played"] = 0
    # Django's models and migrations never become garbage, and looking through them is slow.
    gc.freeze()


def _play(seed):
    from tests.soak.day import play

    _worker["played"] += 1
    if _worker["played"] % SEEDS_PER_VACUUM == 0:
        with connection.cursor() as cursor:
            cursor.execute("VACUUM")
    return play(seed, _worker["custody"], _worker["days"])


def _follow(results, total, console, replay):
    played = []
    with Progress(*Progress.get_default_columns(), MofNCompleteColumn(), console=console) as progress:
        for one in progress.track(results, total, description="Playing"):
            played.append(one)
            if replay:
                console.print("\n".join(one.log))
            if one.faults:
                console.print(one.verdict(), style="red")
            if not console.is_terminal and len(played) % 50 == 0:
                console.print(f"{len(played)} of {total} played")
    return played


def _plant_faults(pool, seeds, console):
    """Return the planted faults that no seed catches."""
    from tests.soak.planted import PLANTED

    names = [name for name, planted in PLANTED.items() if planted.days is _worker["days"]]
    caught = dict(zip(names, pool.starmap(_first_to_catch, [(name, seeds) for name in names]), strict=True))
    for name, seed in caught.items():
        console.print(f"Planted fault {name}: {'missed' if seed is None else f'caught by seed {seed}'}")
    return [name for name, seed in caught.items() if seed is None]


def _first_to_catch(name, seeds):
    from tests.soak.planted import PLANTED

    with PLANTED[name].in_place():
        return next((seed for seed in seeds if PLANTED[name].is_caught_by(_play(seed))), None)


def _report(played, expected, console):
    """Print how often each kind fired, and return those that never did."""
    fired = sum((one.fired for one in played), Counter())
    for title, kinds in expected.items():
        console.print(f"{title.capitalize()}: {', '.join(f'{kind} {fired[kind]}' for kind in kinds)}")
    passed, struck = (set().union(*(getattr(one, name) for one in played)) for name in ("passed", "struck"))
    console.print(f"Crashes struck at {len(struck)} of the {len(passed)} places passed while faults were on.")
    if len(played) >= ENOUGH_FOR_EVERY_KIND:
        for kind, site in sorted(passed - struck):
            console.print(f"  No {kind} in {site}")
    return [kind for kinds in expected.values() for kind in kinds if not fired[kind]]


if __name__ == "__main__":
    sys.exit(main())
