"""How well one box's history agrees with its chips, and the bounds within which that is asked."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from controller.judge.breach import Breach
from controller.judge.chips.tracker import Spot, Stack
from controller.judge.timing import GRACE, NEVER
from controller.rules.ruleset import RuleSet
from controller.trace.lines import Table


class Frame(Struct):
    table: Table
    rules: RuleSet
    start: float
    horizon: float = NEVER  # the first card that the readings have not had yet; later stacks must wait for it
    over: float = NEVER  # the round had been settled by then
    late_busts: bool = False  # whether a bust may stay on the layout until the final settlement


class Fit(Struct, gc=False):
    possible: bool = True
    breaches: tuple[Breach, ...] = ()
    if_unswept: Breach | None = None  # a breach, unless the chips behind it were already somebody's next bet
    arrived: float = NEVER  # when those chips came, at the latest
    net: int | None = None
    verified: bool = False
    hinted: float = NEVER  # when a short-lived stack came that would be a wrong payout if the dealer left it
    strained: bool = False  # it takes a misread, or something as unusual
    dealer_acted: float = -NEVER  # the dealer was still settling then
    waits_for_dealer: bool = False  # it takes an act of the dealer's after the last card
    cleared: bool = False  # the stake left the spot once it was decided
    doubt: str = ""  # why the settlement is not verified


IMPOSSIBLE = Fit(possible=False)
UNDECIDED = Fit(doubt="wager-unseen")
UNSEEN_SPOT = Fit(doubt="spot-unread")
NOTHING_STAKED = Fit(net=0, verified=True)


def broken(breach: Breach) -> Fit:
    return Fit(breaches=(breach,))


def best_of(fits: Sequence[Fit]) -> Fit:
    """The kindest of rival accounts of one box, with a result only if its equals agree on it."""
    if len(fits) == 1:
        return fits[0]
    best = min(fits, key=lambda fit: (*_rank(fit), fit.if_unswept is not None, not fit.verified))
    agreed = all(fit.net == best.net for fit in fits if _rank(fit) == _rank(best))
    return best if agreed else replace(best, net=None)


def _rank(fit: Fit) -> tuple[bool, int, bool]:
    return not fit.possible, len(fit.breaches), fit.strained


def together(bet: Fit, insurance: Fit) -> Fit:
    if insurance is NOTHING_STAKED:
        return bet
    sooner = min(bet, insurance, key=lambda fit: fit.arrived)
    return replace(
        bet,
        breaches=bet.breaches + insurance.breaches,
        if_unswept=sooner.if_unswept,
        arrived=sooner.arrived,
        net=None if bet.net is None or insurance.net is None else bet.net + insurance.net,
        verified=bet.verified and insurance.verified,
        hinted=min(bet.hinted, insurance.hinted),
        strained=bet.strained or insurance.strained,
        dealer_acted=max(bet.dealer_acted, insurance.dealer_acted),
        doubt=bet.doubt or insurance.doubt,
    )


def standing_at(spot: Spot, t: float) -> list[int] | None:
    """The places in the spot's history of each stack that may have stood there at `t`; None until reads can tell."""
    stacks = spot.stacks
    first = last = spot.index_at(t)
    while last + 1 < len(stacks) and stacks[last + 1].since <= t + GRACE:
        last += 1
    if not (last + 1 < len(stacks) or stacks[last].blind or spot.sure_after(stacks[last], t + GRACE)):
        return None
    return list(range(first, last + 1))


def bad_chips(stack: Stack, box: int, on_insurance: bool = False) -> tuple[Breach, ...]:
    if not stack.held or (stack.value is not None and not stack.flagged):
        return ()
    if stack.flagged:
        listed = ", ".join(f"{uid} ({reason})" for uid, reason in stack.flagged.items())
        return (Breach("flagged-chip", box, on_insurance=on_insurance, detail=listed),)
    unknown = ", ".join(uid for uid, value in stack.chips.items() if value is None)
    return (Breach("unknown-chip", box, on_insurance=on_insurance, detail=unknown),)
