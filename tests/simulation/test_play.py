from collections import Counter
from itertools import islice, pairwise

import pytest

from hil.acts import DealerChange, Draw, Land, OneMoreRound, Signal, Stack
from hil.errors import RigError
from hil.simulation import HOUSES, Shift, chip_stock, play
from tests.simulation.rounds import acts_of, deal

BUSY = {"fault_rate": 0.4, "quirks": 2, "bettors_per_box": 3, "dealer_rounds": 7, "one_more_round": True}


def signals(name, *rounds):
    return [signal for signal in acts_of(Signal, *rounds) if signal.name == name]


def test_a_seed_settles_everything():
    assert deal(30, seed=5, **BUSY) == deal(30, seed=5, **BUSY) != deal(30, seed=6, **BUSY)


@pytest.mark.parametrize("rules", HOUSES)
@pytest.mark.parametrize("settings", [BUSY, {"pace": 0.2, "boxes": 9, "players": 9, "smallest_chip": 100}])
def test_acts_are_in_order_and_chips_are_conserved(rules, settings):
    shift = Shift(rules=rules, **settings)
    rounds = list(islice(play(shift), 150))
    assert all(a.t <= b.t for a, b in pairwise(act for played in rounds for act in played.acts))
    assert all(played.acts[-1] == Signal(played.swept, "swept") or played.mistake for played in rounds)
    stock, spots = chip_stock(shift), {}
    for stack in acts_of(Stack, *rounds):
        spots[stack.spot] = stack.chips
        assert all(stock.get(uid) == cents for uid, cents in stack.chips.items())
        assert sum(map(len, spots.values())) == len(set().union(*spots.values()))


def test_chips_have_distinct_well_formed_uids_and_circulate():
    stock = chip_stock(Shift())
    assert set(stock.values()) == {250, 500, 2500, 10000, 50000}
    assert all(uid == f"{int(uid, 16):016X}" and uid.startswith("E0") for uid in stock)
    visits = {(uid, stack.spot) for stack in acts_of(Stack, *deal(50, players=7)) for uid in stack.chips}
    assert max(Counter(uid for uid, _ in visits).values()) >= 4


@pytest.mark.parametrize("bettors", [1, 3])
def test_exactly_the_wagered_boxes_are_dealt_to(bettors):
    totals = {}
    for played in deal(200, quirks=2, bettors_per_box=bettors):
        totals |= {s.spot: sum(s.chips.values()) for s in acts_of(Stack, played) if s.t <= played.start}
        wagered = sorted(int(spot[0]) for spot, cents in totals.items() if cents)
        assert all(1000 <= totals[f"{box}.bet"] <= 50000 * bettors for box in wagered)
        order = [*wagered, "dealer", *wagered]
        assert [land.at for land in acts_of(Land, played)][: len(order)] == order
        totals |= {s.spot: sum(s.chips.values()) for s in acts_of(Stack, played)}


def test_a_shuffle_follows_the_cutting_card_and_no_card_comes_too_often():
    seen, due = Counter(), False
    rounds = deal(200, dealer_rounds=5)
    for played in rounds:
        assert not due or signals("shuffle", played)
        for act in played.acts:
            if isinstance(act, Signal) and act.name != "swept":
                due = act.name == "cut_card"
                seen = seen if due else Counter()
            elif isinstance(act, Draw):
                seen[act.card] += 1
                assert seen[act.card] <= 6
    assert len(signals("cut_card", *rounds)) > 5


def test_a_supervisor_directs_one_more_round():
    rounds = deal(200, one_more_round=True)
    directed = [(played, following) for played, following in pairwise(rounds) if acts_of(OneMoreRound, played)]
    assert directed
    assert all(not signals("shuffle", played) and signals("shuffle", following) for played, following in directed)


@pytest.mark.parametrize(
    ("settings", "shuffles"), [({"rules": "british-house"}, 60), ({"continuous_shuffler": True}, 1)]
)
def test_tables_with_no_cutting_card(settings, shuffles):
    rounds = deal(60, **settings)
    assert len(signals("shuffle", *rounds)) == shuffles
    assert not signals("cut_card", *rounds)


def test_a_new_dealer_burns_cards():
    played = deal(3, dealer_rounds=2, burn_cards=3)[2]
    (change,) = acts_of(DealerChange, played)
    assert len([draw for draw in acts_of(Draw, played) if change.t < draw.t < played.start]) == change.burn_cards == 3


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"rules": "vegas"}, "rules must be one of qld-schedule-2"),
        ({"players": 8}, "players must be from 1 to 7, not 8"),
        ({"min": 1100}, "min must be a multiple of the smallest chip"),
        ({"rules": "british-house", "decks": 8}, "decks must be 6 under british-house"),
        ({"only": ("over-paid",)}, "the nearest are overpaid"),
        ({"first_fault": "split-fives"}, "split-fives cannot happen under qld-schedule-2"),
    ],
)
def test_an_impossible_shift_is_refused(settings, message):
    with pytest.raises(RigError, match=message):
        play(Shift(**settings))
