import csv

import pytest

from cjur import reviews
from slc.simulator.server import Server
from tests.cjur.court import fresh
from tests.simulator.participant import Participant


@pytest.fixture
def hub(court, settings, tmp_path):
    """The simulator's Hub, over HTTP."""
    simulator = Participant(tmp_path).simulator
    with simulator, Server(simulator, token="control", hub_credential="service-credential") as server:
        settings.SLC_HUB_URL, settings.SLC_HUB_CREDENTIAL = f"{server.url}/hub/", "service-credential"
        yield server.hub


@pytest.fixture
def reference_rows(shared):
    def read(name):
        return list(csv.DictReader((shared / "cjur" / name).read_text(encoding="utf-8").splitlines()))

    return read


@pytest.fixture
def legal(staff):
    return staff("legal")


@pytest.fixture
def decide(court, actor, clock):
    def run(row, outcome):
        reviews.decide(row.pk, outcome, note="Conferido nos autos", actor=actor("legal"), now=clock.now)
        court.work()
        return fresh(row)

    return run
