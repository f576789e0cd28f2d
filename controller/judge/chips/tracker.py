"""Turns noisy antenna reads into each spot's history of stacks.

One sighting of new chips, or two of fewer, makes a stack, which may excuse. Only a held stack may
accuse: one that was read again and again, for longer than any step of a payout, with no chip that another spot claims.
"""

from collections.abc import Iterable
from math import inf

from controller.judge.timing import DWELL, NEVER, QUICKEST_PULL, SILENCE
from drivers.observations import Read

Chips = dict[str, int | None]

# A reader misses a chip far more often than it hears a neighbour's, so a chip's absence takes more proof.
READS_FOR_ARRIVAL = 3
READS_FOR_ABSENCE = 4
READS_FOR_RIVALRY = 8
MOST_UNCONFIRMED = 32
STACKS_KEPT = 100
UNSEEN: Chips = {"": None}  # equals no read


def known_value(chips: Chips) -> int:
    """The cents in the registered chips."""
    return sum(filter(None, chips.values()))


class Stack:
    """The same chips on one spot. They came between `since` and `first`, and were still there at `last`."""

    __slots__ = (
        "cents",
        "chips",
        "first",
        "flagged",
        "held",
        "last",
        "needs",
        "reads",
        "repeated",
        "short",
        "since",
        "sure",
        "value",
    )

    def __init__(self, chips: Chips, since: float, first: float) -> None:
        self.chips = chips
        self.value = None if None in chips.values() else known_value(chips)
        self.cents = self.value or 0
        self.since = since
        self.first = first
        self.last = since
        self.sure = since  # two reads say that nothing had been added by then
        self.reads = 0
        self.needs = READS_FOR_ARRIVAL
        self.held = False
        self.repeated = False
        self.short = False  # a read close to it had one chip more
        self.flagged: dict[str, str] | None = None

    @property
    def exact(self) -> bool:
        return self.held or (self.repeated and not self.short)

    def compare(self, chips: Chips) -> None:
        """Notes a read with one chip more, unless that doubles or trebles the stack, as a payout would."""
        if len(chips) == len(self.chips) + 1 and self.chips.keys() < chips.keys():
            self.short = self.short or known_value(chips) not in (2 * self.cents, 3 * self.cents)

    @property
    def blind(self) -> bool:
        return self.chips is UNSEEN


class Spot:
    def __init__(self, name: str, box: int, table: list["Spot"]) -> None:
        self.name = name
        self.box = box
        self.stack = self._last_held = Stack(UNSEEN, -inf, -inf)
        self.stacks = [self.stack]
        self.unconfirmed: list[Read] = []  # reads that differ from the stack, and have not yet made another
        self.watched_since = inf  # reads have been too close together since then for a payout to slip between them
        self.awaited = NEVER  # the second read after this time is news to somebody
        self._awaited_once = NEVER  # and the first after this
        self.rival: Spot | None = None  # another spot that keeps reporting one of our chips
        self._table = table
        self._steady = False
        self._heard = -inf

    def see(self, read: Read) -> bool:
        """Takes one read, and says whether there is anything new to judge."""
        if read.partial:
            return False
        stack, start = self.stack, read.start
        gap = read.t - self._heard
        self._heard = start
        if gap > QUICKEST_PULL:
            self.watched_since = start
        if self._steady and read.chips == stack.chips and gap < SILENCE and start <= self.awaited and not read.flagged:
            stack.sure = stack.last
            stack.last = start
            return False
        went_blind = gap >= SILENCE and self.lose()
        news = self._repeat(read) if read.chips == self.stack.chips else self._differ(read)
        self._steady = self.stack.held and not self.unconfirmed
        return news or went_blind

    def lose(self) -> bool:
        """The antenna stopped answering, so anything may happen here until it is read again."""
        if self.stack.blind:
            return False
        self._push(Stack(UNSEEN, self.stack.sure, self.stack.last))
        self._steady = False
        return True

    def seen_after(self, stack: Stack, t: float) -> bool:
        """Whether its chips were still there after `t`."""
        if stack.last <= t and stack is self.stack:
            self._awaited_once = min(self._awaited_once, t)
        return stack.last > t or self._await(stack, t)

    def sure_after(self, stack: Stack, t: float) -> bool:
        """Whether its chips, and no others, were there after `t`."""
        return stack.sure > t or self._await(stack, t)

    def index_at(self, t: float) -> int:
        """The place in `stacks` of the last one that had been seen by `t`."""
        index = len(self.stacks) - 1
        while index and self.stacks[index].first > t:
            index -= 1
        return index

    def stack_at(self, t: float) -> Stack:
        return self.stacks[self.index_at(t)]

    def stacks_from(self, t: float) -> list[Stack]:
        return self.stacks[self.index_at(t) :]

    def silent_at(self, t: float) -> bool:
        return t - self._heard >= SILENCE

    @property
    def latest(self) -> Chips:
        return self.unconfirmed[-1].chips if self.unconfirmed else self.stack.chips

    def _await(self, stack: Stack, t: float) -> bool:
        if stack is self.stack and t < self.awaited:
            self.awaited = t
        return False

    def _repeat(self, read: Read) -> bool:
        stack = self.stack
        if self.unconfirmed:
            self.unconfirmed = []
            self.watched_since = read.start
        stack.sure, stack.last = stack.last, read.start
        stack.reads += 1
        answered = stack.sure > self.awaited or stack.last > self._awaited_once
        news = answered or (read.flagged is not None and stack.flagged is None)
        stack.flagged = read.flagged
        if news:
            self.awaited = self._awaited_once = NEVER
        if stack.reads == 2 and not stack.repeated:
            stack.repeated, news = True, news or bool(stack.chips)
        if not stack.held and stack.reads >= stack.needs and stack.last - stack.first >= DWELL:
            return self._hold(stack) or news
        return news

    def _hold(self, stack: Stack) -> bool:
        rival = self._claimant(stack.chips)
        if rival is None:
            stack.held, self._last_held = True, stack
        if stack.reads >= READS_FOR_RIVALRY and rival:
            self.rival = rival
        return stack.held or self.rival is not None

    def _differ(self, read: Read) -> bool:
        added = not read.chips.keys() <= self.stack.chips.keys()
        if added:
            self.stack.reads = 0  # the stack may only be this one with a chip missed
        agreeing = [*self._agreeing(read.chips), read]
        self.unconfirmed = [*self.unconfirmed[-MOST_UNCONFIRMED:], read]
        needed = 2 if not added else READS_FOR_ABSENCE if self._only_strays(read.chips) else 1
        if len(agreeing) < needed and not (self.stack.blind and not added):
            return False
        self.stack.compare(read.chips)
        if not self._resume(read.chips):
            self._begin(agreeing)
        for each in agreeing:
            self._repeat(each)
        return True

    def _agreeing(self, chips: Chips) -> list[Read]:
        """The earlier reads of these same chips, since the last one that still had a chip which they lack."""
        gone, found = self.stack.chips.keys() - chips.keys(), []
        for earlier in self.unconfirmed:
            if earlier.chips == chips:
                found.append(earlier)
            elif not gone.isdisjoint(earlier.chips):
                found.clear()
        return found

    def _only_strays(self, chips: Chips) -> bool:
        added = chips.keys() - self.stack.chips.keys()
        return all(self._claimant([uid]) for uid in added)

    def _claimant(self, uids: Iterable[str]) -> "Spot | None":
        for uid in uids:
            for other in self._table:
                if uid in other.latest and other is not self:
                    return other
        return None

    def _resume(self, chips: Chips) -> bool:
        """Drops a short-lived stack that was only the one before it with a chip missed."""
        brief = self.stack
        if brief.held or not brief.chips or len(self.stacks) < 2:
            return False
        before = self.stacks[-2]
        if before.chips != chips or not brief.chips.keys() < chips.keys():
            return False
        self.stacks.pop()
        self.stack = before
        return True

    def _begin(self, reads: list[Read]) -> None:
        before, chips = self.stack, reads[0].chips
        only_gone = chips.keys() < before.chips.keys() and not before.blind  # then the first read may have been a miss
        since = reads[0].start if before.blind else before.last if only_gone else before.sure
        stack = Stack(chips, since, reads[only_gone].t)
        if any(chips.keys() < earlier.chips.keys() for earlier in (self._last_held, *self.stacks[-2:])):
            stack.needs = READS_FOR_ABSENCE
        if not before.held:
            stack.compare(before.chips)
        self._push(stack)

    def _push(self, stack: Stack) -> None:
        if len(self.stacks) >= 2 * STACKS_KEPT:
            del self.stacks[:STACKS_KEPT]
            self.stacks[0] = Stack(UNSEEN, -inf, -inf)
        self.stacks.append(stack)
        self.stack = stack
        self.unconfirmed = []
        self.awaited = self._awaited_once = NEVER


class Felt:
    """Every spot of one table."""

    def __init__(self, boxes: int) -> None:
        everywhere: list[Spot] = []
        self.bets = [Spot(f"{box}.bet", box, everywhere) for box in range(1, boxes + 1)]
        self.insurance = [Spot(f"{box}.insurance", box, everywhere) for box in range(1, boxes + 1)]
        everywhere += self.bets + self.insurance
        self.spots = {spot.name: spot for spot in everywhere}

    @property
    def insured_boxes(self) -> int:
        return sum(bool(spot.stack.value) for spot in self.insurance)
