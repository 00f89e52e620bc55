import gc
from pathlib import Path

import pytest
from django.db.models.signals import post_migrate
from django.utils import translation
from hypothesis import HealthCheck, settings

pytest_plugins = [
    "tests.harness.skips",
    "tests.fixtures.browser",
    "tests.fixtures.demo",
    "tests.fixtures.kernel",
    "tests.fixtures.cjur",
    "tests.fixtures.custody",
    "tests.fixtures.office",
    "tests.fixtures.rail",
]

LONG = ("tests/soak/", "tests/journeys/", "tests/demo/", "tests/site/browser/")

# The same examples on every run, and no verdict that depends on how busy the machine is.
settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """Start the long files first, so that no process is left with one after the others have ended."""
    items.sort(key=lambda item: not item.nodeid.startswith(LONG))


def pytest_collection_finish():
    """Modules never become garbage, and searching them over and over is slow."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup):
    """Roles do the work of Django's permissions, so a flushed database need not get those back."""
    assert post_migrate.disconnect(dispatch_uid="django.contrib.auth.management.create_permissions")


@pytest.fixture(scope="session")
def shared():
    """The folder of specifications and public samples that lies beside the checkout."""
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip(f"The specifications and samples are not in {folder}.")
    return folder


@pytest.fixture(autouse=True)
def default_language():
    """A request leaves its language active in the thread, and the next test must not inherit it."""
    yield
    translation.deactivate()
