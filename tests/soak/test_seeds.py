"""A few seeds of the soak, and the proof that it can fail. `make soak` plays a thousand."""

import pytest

from tests.soak.day import play
from tests.soak.lying_day import LyingDays
from tests.soak.planted import PLANTED

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.mark.parametrize("seed", range(6))
def test_a_faulty_day_pays_each_debt_once_and_loses_nothing(seed, custody):
    played = play(seed, custody)

    assert not played.faults, played.verdict()


@pytest.mark.parametrize("seed", range(4))
def test_no_payment_leaves_again_once_a_false_word_is_set_right(seed, custody):
    played = play(seed, custody, LyingDays)

    assert not played.faults, played.verdict()
    assert any(played.fired[kind] for kind in LyingDays.KINDS["lies"])


def test_a_seed_replays_to_the_same_story(custody):
    first, second = play(7, custody), play(7, custody)

    assert first.struck
    assert (first.log, first.fired) == (second.log, second.fired)


@pytest.mark.parametrize("name", PLANTED)
def test_a_planted_fault_is_caught_and_its_seed_printed(name, custody):
    planted = PLANTED[name]
    with planted.in_place():
        seeds = range(planted.first_seed, planted.first_seed + 100)
        plays = (play(seed, custody, planted.days) for seed in seeds)
        caught = next(filter(planted.is_caught_by, plays), None)

    assert caught, "No seed caught it."
    assert f"--seed {caught.seed}" in caught.verdict()
