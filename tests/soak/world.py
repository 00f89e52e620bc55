"""An empty installation beside a simulator, in this process, with a scheduler that the seed drives."""

import hashlib
import os
import tempfile
from collections import Counter
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from random import Random
from unittest.mock import patch

from django.test import override_settings

from custody import services as certificates
from operations.rail import controls
from slc.kernel import clock, db, ticks
from slc.kernel.access.actors import SYSTEM
from slc.kernel.errors import Conflict
from slc.nuclea.certificates import EARLIEST, issue
from slc.simulator.core import Simulator
from slc.simulator.server import Server
from tests.fixtures.custody import CNPJ, authority, nuclea_keys, rsa_key
from tests.fixtures.rail import INSTITUTION, TOKEN
from tests.soak.crashes import Crash, Crashes
from tests.soak.tally import Tally

# Far cheaper than TRUNCATE for tables this small. As a replica, the triggers that forbid it do not fire.
_EMPTY = """
    DO $$ DECLARE name text; BEGIN
        SET LOCAL session_replication_role = replica;
        FOR name IN SELECT relname FROM pg_class WHERE relnamespace = 'public'::regnamespace
            AND relkind = 'r' AND relname !~ '^(django|auth)_' AND pg_relation_size(oid) > 0
        LOOP EXECUTE format('DELETE FROM %I', name); END LOOP;
        PERFORM setval(oid, 1, false) FROM pg_class WHERE relkind = 'S' AND relname !~ '^(django|auth)_';
    END $$
"""
# An idle step costs as much as a busy one, so a round runs only those that may have something to do.
# A guess that is too narrow cannot hide a fault: the work stays undone, and the seed fails.
_MAY_HAVE_WORK = {
    "collectives.files": "collectives_collective WHERE state = 'reading'",
    "collectives.lots": "collectives_collective WHERE state = 'running'",
    "collectives.sweeps": "collectives_sweep WHERE ended_at IS NULL",
    "rail.inbound": "rail_file WHERE direction = 'inbound' AND due_at <= %(now)s",
    "rail.dispatch": """rail_transfer JOIN operations_operation o ON o.id = operation_id
        WHERE rail_transfer.state = 'QUEUED' AND o.state = 'validee' AND o.category <> 'DOMICILE'
        AND due_at <= %(now)s AND (%(hour)s < '17:30' OR settlement_date <= %(now)s::date)
        UNION ALL SELECT FROM rail_answer
        WHERE state = 'queued' AND %(hour)s NOT BETWEEN '10:00' AND '14:09'""",
    "rail.transmit": "rail_file WHERE direction = 'outbound' AND due_at <= %(now)s",
    "rail.poll": "rail_file WHERE poll_at <= %(now)s",
    "rail.forward": """rail_transfer WHERE category = 'DOMICILE' AND state IN ('QUEUED', 'SENDING')
        AND due_at <= %(now)s""",
}
_AFTERWARDS = {
    "reconciliation.cycles": """reconciliation_change
        UNION ALL SELECT FROM reconciliation_report WHERE state = 'received'
        UNION ALL SELECT FROM reconciliation_cycle WHERE assess_at <= %(now)s
            OR (unanswered > 0 AND settlement_date <= %(now)s::date)
        UNION ALL SELECT FROM reconciliation_share JOIN reconciliation_cycle c ON c.id = cycle_id
            WHERE to_close AND c.state IN ('reconciled', 'qualified')
        UNION ALL SELECT FROM operations_operation WHERE state = 'compensee'""",
    "reconciliation.disputes": "reconciliation_divergence WHERE to_dispute",
    "operations.cases": """operations_case c JOIN operations_operation o ON o.case_id = c.id
        WHERE c.state = 'open' AND o.state = 'close'""",
    "operations.blocks": "operations_merchantblock WHERE lifted_at IS NULL",
    "rail.tally": "rail_tally WHERE NOT folded HAVING count(*) > 20",
    "rail.watch": "rail_file WHERE expected_at <= %(now)s UNION ALL SELECT FROM rail_earlyresult",
}


@cache
def _keys(reference):
    return issue(authority(), cnpj=CNPJ, name=INSTITUTION["name"], key=rsa_key(reference))


class World:
    def __init__(self, seed, custody, *, now):
        self.seed, self.custody, self.now = seed, custody, now
        # Streams of their own, so that one more commit in the product does not change the work.
        self.random, self.order = Random(f"work {seed}"), Random(f"order {seed}")
        self.crashes = Crashes(Random(f"crashes {seed}"), rate=0)
        self.tally, self.fired, self.log = Tally(), Counter(), []
        self.certificates, self.is_faulty = 0, True

    @contextmanager
    def installed(self, *, archived, **settings):
        with ExitStack() as stack:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="slc-soak-")))
            (folder / "archive").mkdir()
            self.simulator = Simulator(folder / "simulator", now=lambda: self.now, identity=nuclea_keys())
            stack.enter_context(self.simulator)
            server = stack.enter_context(Server(self.simulator, token=TOKEN))
            stack.enter_context(
                override_settings(
                    CUSTODY=self.custody.configuration,
                    SLC_ARCHIVE_DIR=str(folder / "archive") if archived else "",
                    SLC_EXCHANGE_DIR=str(self.simulator.exchange),
                    SLC_NUCLEA_URL=f"{server.url}/api",
                    SLC_DOMICILE_URL=f"{server.url}/bank/credits",
                    SLC_DOMICILE_CREDENTIAL=TOKEN,
                    **settings,
                )
            )
            stack.enter_context(clock.driven_by(lambda: self.now))
            # Every wake-up is lost, as with Redis down.
            stack.enter_context(patch.object(ticks, "wake", lambda name: None))
            # A process dies here, never the machine.
            stack.enter_context(patch.object(os, "fsync", lambda descriptor: None))
            stack.callback(self.restore_custody)
            self._set_up()
            stack.enter_context(self.crashes.installed())
            yield self

    def note(self, what, *details):
        """Count something that happened, and keep it for the story of a seed that fails."""
        self.fired[what] += 1
        self.tell(what, *details)

    def tell(self, *words):
        self.log.append(" ".join([f"{self.now:%a %d %H:%M}", *map(str, words)]))

    def ask(self, service, *arguments, **options):
        """Call a service of one commit, as a request would, and tell whether it took effect."""
        try:
            with self.crashes.process():
                service(*arguments, **options, now=self.now)
        except Conflict as refusal:
            self.tell("  refused:", refusal)
            return False
        except Crash as crash:
            self.tell(" ", crash)
            return self.crashes.committed
        return True

    def insist(self, service, *arguments, **options):
        """Call a service again until it answers, as an integrator whose connection dropped would."""
        while True:
            try:
                with self.crashes.process():
                    return service(*arguments, **options, now=self.now)
            except Crash as crash:
                self.tell(" ", crash)

    def rotate(self):
        """Tell Núclea of a new certificate, then sign with it."""
        self.certificates += 1
        reference = f"soak-{self.certificates}"
        keys = _keys(reference)
        self.custody.issue(reference, cnpj=CNPJ, name=INSTITUTION["name"], key=rsa_key(reference))
        registration = {"content": keys.certificate_pem, "key_reference": reference, "actor": SYSTEM}
        certificate = self.insist(certificates.register, **registration)
        self.simulator.register_certificate(keys.certificate, ispb=CNPJ[:8])
        self.ask(certificates.activate, certificate, actor=SYSTEM)

    def restore_custody(self):
        if not self.custody.is_running:
            self.custody.start()

    @contextmanager
    def folder_unmounted(self):
        self.note("folder unmounted")
        with override_settings(SLC_EXCHANGE_DIR=str(self.simulator.home / "unmounted")):
            yield

    def let_nuclea_work(self):
        """Tick the simulator, and enter in the tally each file that it has delivered."""
        work = self.simulator.tick()
        for path in sorted(self.simulator.inbound.iterdir()):
            digest = hashlib.sha256(path.read_bytes()).hexdigest()
            if (path.name, digest) not in self.tally.delivered:
                self.tally.delivered.add((path.name, digest))
                self.tell("  delivered", path.name)
            # The product reads the oldest first, and real times would differ when the seed is replayed.
            os.utime(path, (0, self.order.randrange(10**6)))
        return work

    def work(self, rounds=100, *, reconciling=True):
        """Let both sides work, with the steps in any order, until they are quiet or the rounds run out."""
        for _round in range(rounds):
            done = self.let_nuclea_work()
            if any(self.simulator.inbound.iterdir()):
                done += self._run("rail.collect")
            done += self._run_those_due(_MAY_HAVE_WORK)
            if not done and not (reconciling and self._run_those_due(_AFTERWARDS)):
                return

    def read_returns(self):
        """Take in what Núclea has sent, and do nothing else."""
        self.let_nuclea_work()
        while self._run("rail.collect") + self._run("rail.inbound"):
            pass

    def after_step(self):
        """Called after each of the product's steps, for a check that watches them."""

    def _run_those_due(self, conditions):
        questions = ", ".join(f"EXISTS (SELECT FROM {rows})" for rows in conditions.values())
        [answers] = db.query(f"SELECT {questions}", {"now": self.now, "hour": self.now.time()})
        names = [name for name, due in zip(conditions, answers, strict=True) if due]
        return sum(self._run(name) for name in self.order.sample(names, len(names)))

    def _run(self, name):
        try:
            with self.crashes.process():
                return ticks.STEPS[name].work(self.now)
        except Crash as crash:
            self.tell(" ", crash)
            return 1
        finally:
            self.after_step()

    def _set_up(self):
        db.execute(_EMPTY)
        controls.configure(**INSTITUTION, actor=SYSTEM, now=self.now)
        pem = nuclea_keys().certificate_pem
        certificates.register_nuclea(content=pem, use_from=EARLIEST, actor=SYSTEM, now=self.now)
        self.rotate()
