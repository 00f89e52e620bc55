"""Real processes under load, killed with SIGKILL or cut off. They are all the test's own demo's."""

import hashlib
import itertools
import os
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import environ
import httpx
import pytest
import redis
from django.db import connections
from django.db.backends.signals import connection_created

from slc.demo.embedded.servers import postgresql, redis_server
from slc.site.demo_guard import refuse_demo_database
from tests.fixtures.demo import MONDAY, Demo, eventually, sale
from tests.harness.relay import Relay
from tests.soak import checks
from tests.soak.tally import Tally, reais
from tests.soak.worker import closed_but_watched, hang_up_on_the_worker, with_new_pool_processes

PRODUCTS = [("CREDIT", "003"), ("DEBIT", "025"), ("ANTICIPATION", "003")]
# An offer whose worker died is made again five minutes later. The rest takes each product to its close.
LATER = ["2027-03-01T11:00", "2027-03-01T14:30", "2027-03-01T18:05", "2027-03-02T10:00"]


class Load:
    """An integrator that posts sales and batches without pause, and repeats each until it is answered."""

    def __init__(self, demo):
        self.demo, self.api, self.tally = demo, demo.client(), Tally()
        self.stopping, self.answered, self.repeated = threading.Event(), [], 0
        self._amounts = itertools.count(10_000)

    def run(self):
        for number in itertools.count():
            if self.stopping.wait(0.1):
                return
            if number % 10 == 9:
                reference, rows = f"batch-{number}", [self._sale() for _ in range(20)]
                self.tally.collectives[reference] = (len(rows), 0)
                self._post("collectives/", {"reference": reference, "kind": "BATCH", "operations": rows})
            else:
                self.answered.append(self._post("operations/", self._sale())["id"])

    def wait_for_the_workers(self):
        """Return once Núclea has accepted a sale made from now on. Nothing here runs a step for them."""
        made = len(self.answered) + 1

        def accepted():
            with suppress(httpx.HTTPError):
                found = self.demo.api.call("GET", f"/api/v1/operations/{self.answered[made]}/")
                return found["rail"]["nuliquid"]

        eventually(lambda: len(self.answered) > made)
        eventually(accepted)

    def _sale(self):
        amount = next(self._amounts)
        category, scheme = PRODUCTS[amount % len(PRODUCTS)]
        self.tally.owe(amount, f"sale-{amount}", category)
        return sale(f"sale-{amount}", category=category, scheme=scheme, amount=reais(amount))

    def _post(self, route, body):
        def answer():
            self._note_deliveries()
            with suppress(httpx.TransportError):
                response = self.api.post(f"/api/v1/{route}", json=body)
                if not response.is_server_error:
                    return response.raise_for_status().json()
            self.repeated += 1
            return None

        return eventually(answer)

    def _note_deliveries(self):
        """Enter those inbound files that are seen before the product takes them."""
        for path in (self.demo.home.exchange / "inbound").glob("[!.]*"):
            with suppress(FileNotFoundError):
                self.tally.delivered.add((path.name, hashlib.sha256(path.read_bytes()).hexdigest()))


def kill(demo, part):
    """Kill a part, if possible just as a worker has files in hand."""
    deadline = time.monotonic() + 3
    while time.monotonic() < deadline and not any(demo.home.exchange.glob("*bound/*")):
        time.sleep(0.005)
    demo.kill(part)


@contextmanager
def reading(database_url):
    """Point the models at a demo's database, which the product's own settings would refuse."""
    connection_created.disconnect(refuse_demo_database)
    own = connections["default"]
    connections["default"] = type(own)(own.settings_dict | environ.Env.db_url_config(database_url))
    try:
        yield
    finally:
        connections["default"].close()
        connections["default"] = own
        connection_created.connect(refuse_demo_database)


@contextmanager
def under_load(demo, django_db_blocker):
    """Post sales meanwhile. Then take the day to its end, and run the soak's checks."""
    load = Load(demo)
    with ThreadPoolExecutor(1) as pool:
        posting = pool.submit(load.run)
        try:
            load.wait_for_the_workers()
            yield load
        finally:
            load.stopping.set()
            posting.result()
    for moment in LATER:
        now = demo.api.advance(moment)
    ledger = demo.api.ledger()
    with django_db_blocker.unblock(), reading(demo.variable("DATABASE_URL")):
        assert checks.faults(load.tally, ledger, finished=True, now=now) == []
    assert len(ledger["payments"]) == len(load.tally.debts)


@contextmanager
def key_that_never_answers(demo):
    """Leave a worker stuck reading the key, which is there again for any other."""
    [active] = demo.api.call("GET", "/api/v1/certificates/?state=active")["results"]
    key = Path(demo.variable("SLC_CUSTODY_KEYS_DIR"), active["key_reference"])
    kept, pipe = key.with_name("kept"), key.with_name("pipe")
    os.link(key, kept)
    os.mkfifo(pipe)
    pipe.replace(key)

    def open_once_it_has_a_reader():
        with suppress(OSError):
            return os.open(key, os.O_WRONLY | os.O_NONBLOCK)

    writer = eventually(open_once_it_has_a_reader)
    kept.replace(key)
    yield
    os.close(writer)


def test_kills_under_load_pay_each_sale_once_and_lose_nothing(tmp_path, django_db_blocker):
    with Demo(tmp_path, "--empty", "--now", MONDAY) as demo:
        with under_load(demo, django_db_blocker) as load:
            for parts in (["worker"], ["web", "beat"], ["postgresql"]):
                demo.api.plan("domicile_notice", count=3)
                for part in parts:
                    kill(demo, part)
                load.wait_for_the_workers()
            with redis.Redis.from_url(demo.variable("REDIS_URL")) as broker:
                broker.flushall()
            load.wait_for_the_workers()
        assert len(demo.api.ledger()["credits"]) == 9
        assert load.repeated and load.tally.delivered


@pytest.mark.skipif(sys.platform != "linux", reason="The relay drops packets with a Linux socket filter.")
def test_so_do_a_call_that_hangs_and_connections_lost_without_a_word(tmp_path, django_db_blocker):
    with ExitStack() as stack:
        database = stack.enter_context(postgresql(tmp_path / "postgresql", durable=False))
        broker = stack.enter_context(redis_server(tmp_path / "redis"))
        relays = [stack.enter_context(Relay(server.url)) for server in (database, broker)]
        env = {"DATABASE_URL": relays[0].url, "REDIS_URL": relays[1].url, "SLC_TICK_SECONDS": "1"}
        env |= {"SLC_CONNECTION_TIMEOUT_SECONDS": "6", "SLC_RAIL_STEP_SECONDS": "8"}
        demo = stack.enter_context(Demo(tmp_path, "--empty", "--now", MONDAY, env=env))
        with under_load(demo, django_db_blocker) as load:
            # The second time, the stuck step's locks outlive its process, as those of a lost machine do.
            for lost in ([], relays):
                with key_that_never_answers(demo):
                    for relay in lost:
                        relay.cut()
                    load.wait_for_the_workers()
        # A socket that stays in epoll hangs the worker only now and then, so look for the socket.
        for _ in range(2):
            worker = with_new_pool_processes(demo)
            hang_up_on_the_worker(broker.url)
            assert not closed_but_watched(worker)
