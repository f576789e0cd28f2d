import pytest

from drivers.gpio.debounce import Debouncer


def play(edges, until, *, on_release=False, active=False):
    """Edges alternate. Gives the millisecond of each pulse, and each change of trouble."""
    debouncer = Debouncer(0, active=active, on_release=on_release)
    pulses, troubles = [], [None]
    for ms in range(until):
        pulses += [ms] * debouncer.tick(ms / 1000)
        if ms in edges:
            pulses += [ms] * debouncer.edge(ms / 1000, not debouncer.active)
        troubles += [debouncer.trouble] * (debouncer.trouble != troubles[-1])
    return pulses, troubles[1:]


@pytest.mark.parametrize("shape", [(0, 20), (0, 1), (0, 330), (0, 1, 3, 4, 7, 200, 201, 205), (0, 20, 80, 100)])
def test_cards_four_tenths_of_a_second_apart_each_count_once(shape):
    starts = list(range(100, 4100, 400))
    assert play({start + offset for start in starts for offset in shape}, 5000) == (starts, [])


def test_a_button_counts_once_when_it_is_let_go():
    (pulse,), troubles = play({100, 102, 104, 900, 901, 903}, 2000, on_release=True)
    assert 903 < pulse < 1000
    assert not troubles


def test_a_button_that_jams_is_a_fault_and_never_a_press():
    assert play({100, 5000}, 6000, on_release=True) == ([], ["stuck", None])


def test_a_sensor_that_is_stuck_from_the_start_recovers():
    assert play({4000, 5000, 5020}, 6000, active=True) == ([5000], ["stuck", None])


@pytest.mark.parametrize("period", [5, 30, 60])
def test_chatter_is_a_fault_and_stops_counting(period):
    pulses, troubles = play({*range(100, 100 + 3000, period), 6000, 6020}, 7000)
    assert troubles == ["chattering", None]
    assert [ms for ms in pulses if ms > 800] == [6000]
