"""Checks whole readings against the chips, remembering each box's answer until its spots change."""

from collections.abc import Iterable, Sequence

from controller.judge.breach import Breach
from controller.judge.chips.case import Case
from controller.judge.chips.fit import Fit, Frame
from controller.judge.chips.tracker import Felt, Spot
from controller.judge.procedure import UNFOLLOWED
from controller.judge.readings import Box, Reading
from controller.judge.timing import GRACE, NEVER, PER_BOX, QUIET


class _Cases(dict[Box, Case]):
    def __init__(self, bet: Spot, insurance: Spot, frame: Frame) -> None:
        self.bet, self.insurance, self._frame = bet, insurance, frame
        self._plain: Case | None = None

    def __missing__(self, box: Box) -> Case:
        case = self[box] = Case(box, self.bet, self.insurance, self._frame, self._plain)
        if case.quiet and box.size and not box.raises and self.bet.stack.first <= self._frame.start:
            self._plain = case
        return case

    def clear(self) -> None:
        super().clear()
        self._plain = None


class Auditor:
    def __init__(self, felt: Felt, frame: Frame) -> None:
        self.frame = frame
        self.swept = NEVER
        self.last_card = frame.start
        self._conditional = False
        self._cases = [_Cases(bet, insurance, frame) for bet, insurance in zip(felt.bets, felt.insurance, strict=True)]

    def forget(self, box: int) -> None:
        self._cases[box - 1].clear()

    def look_until(self, horizon: float) -> None:
        before, self.frame.horizon = self.frame.horizon, horizon
        if before < horizon:
            for cases in self._cases:
                if cases.bet.stack.first >= before or cases.insurance.stack.first >= before:
                    cases.clear()

    def close(self, over: float, swept: float) -> None:
        self.frame.over, self.swept = over, swept
        for cases in self._cases:
            cases.clear()

    def blind(self, box: int) -> bool:
        """Whether the box's betting spot went unread at some time in the round."""
        spot = self._cases[box - 1].bet
        return any(stack.blind for stack in spot.stacks_from(self.frame.start))

    def case(self, box: Box) -> Case:
        return self._cases[box.number - 1][box]

    def fit(self, reading: Reading, box: Box) -> Fit:
        return self._cases[box.number - 1][box].fit(box.number < reading.turn, reading.dealer)

    def may_have_raised(self, box: Box, hand: int, t: float) -> bool:
        """False if one stack is known to have stood from before the chips could come until after the card at `t`."""
        spot = self._cases[box.number - 1].bet
        stack = spot.stack_at(box.raisable_from(hand))
        return not stack.held or stack.sure <= t + GRACE

    def troubled(self, box: int, readings: Iterable[Reading]) -> list[Reading]:
        """The readings that this box could count against, itself or by dating another box's payout."""
        cases, found = self._cases[box - 1], []
        for reading in readings:
            case = cases[reading.boxes[box - 1]]
            if not case.quiet:
                fit = case.fit(box < reading.turn, reading.dealer)
                if self._conditional or fit.breaches or fit.if_unswept or not fit.possible:
                    found.append(reading)
        return found

    def breaches(self, reading: Reading, most: int = 99) -> Sequence[Breach] | None:
        """All that the reading breaks, or None if that is more than `most` or it needs chips that were not there."""
        found = reading.breaches
        if reading.step == UNFOLLOWED:
            return found
        conditional = False
        turn, dealer = reading.turn, reading.dealer
        for box, cases in zip(reading.boxes, self._cases):  # noqa: B905 - the hot loop, and `strict` slows it
            case = cases[box]
            if not case.quiet:
                fit = case.fit(box.number < turn, dealer)
                found += fit.breaches
                if not fit.possible or len(found) > most:
                    return None
                if fit.if_unswept:
                    conditional = self._conditional = True
        if conditional:
            found += tuple(self._before_the_sweep(reading))
        return found if len(found) <= most else None

    def strained(self, reading: Reading) -> bool:
        """Whether it takes a misread, or leaves chips unexplained that came and went while the dealer was at work."""
        fits = [self.fit(reading, box) for box in reading.boxes]
        hinted = min(fit.hinted for fit in fits)
        return any(fit.strained for fit in fits) or (hinted < NEVER and hinted < self._unswept_until(reading, fits))

    def _before_the_sweep(self, reading: Reading) -> Iterable[Breach]:
        """Chips that came while the dealer was still at work are the dealer's, or a live player's."""
        fits = [self.fit(reading, box) for box in reading.boxes]
        until = self._unswept_until(reading, fits)
        return (fit.if_unswept for fit in fits if fit.if_unswept and fit.arrived < until)

    def _unswept_until(self, reading: Reading, fits: list[Fit]) -> float:
        if self.swept < NEVER:
            return self.swept
        if reading.dealer.done_at == NEVER and reading.needs_dealer:
            return NEVER
        acts = sum(fit.waits_for_dealer for fit in fits)
        return max(self.last_card + PER_BOX * acts, *(fit.dealer_acted for fit in fits)) + QUIET
