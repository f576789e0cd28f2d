"""Checks whole readings against the chips, remembering each box's answer until its spots change."""

from collections.abc import Iterable, Sequence

from controller.judge.breach import Breach
from controller.judge.case import Case
from controller.judge.fit import Fit, Frame
from controller.judge.procedure import UNFOLLOWED
from controller.judge.readings import Box, Reading
from controller.judge.timing import NEVER, PER_BOX, QUIET
from controller.judge.tracker import Felt, Spot


class _Cases(dict[Box, Case]):
    def __init__(self, bet: Spot, insurance: Spot, frame: Frame) -> None:
        self.bet, self.insurance, self._frame = bet, insurance, frame

    def __missing__(self, box: Box) -> Case:
        case = self[box] = Case(box, self.bet, self.insurance, self._frame)
        return case


class Auditor:
    def __init__(self, felt: Felt, frame: Frame) -> None:
        self.frame = frame
        self.swept = NEVER
        self.last_card = frame.start
        self._cases = [_Cases(bet, insurance, frame) for bet, insurance in zip(felt.bets, felt.insurance, strict=True)]

    def forget(self, box: int) -> None:
        self._cases[box - 1].clear()

    def look_until(self, horizon: float) -> None:
        before, self.frame.horizon = self.frame.horizon, horizon
        if before < horizon:
            for cases in self._cases:
                if cases.bet.stack.first >= before or cases.insurance.stack.first >= before:
                    cases.clear()

    def close(self, over: float) -> None:
        self.frame.over = over
        for cases in self._cases:
            cases.clear()

    def blind(self, box: int) -> bool:
        """Whether the box's betting spot went unread at some time in the round."""
        spot = self._cases[box - 1].bet
        return any(stack.blind for stack in spot.stacks[spot.index_at(self.frame.start) :])

    def case(self, box: Box) -> Case:
        return self._cases[box.number - 1][box]

    def fit(self, reading: Reading, box: Box) -> Fit:
        return self._cases[box.number - 1][box].fit(box.number < reading.turn, reading.dealer)

    def breaches(self, reading: Reading) -> Sequence[Breach] | None:
        """All that the reading breaks, or None if it needs chips that were not there."""
        found = reading.breaches
        if reading.step == UNFOLLOWED:
            return found
        conditional = False
        turn, dealer = reading.turn, reading.dealer
        for box, cases in zip(reading.boxes, self._cases):  # noqa: B905 - the hot loop, and `strict` slows it
            case = cases[box]
            if not case.quiet:
                fit = case.fit(box.number < turn, dealer)
                if not fit.possible:
                    return None
                found += fit.breaches
                conditional = conditional or fit.if_unswept is not None
        return (*found, *self._before_the_sweep(reading)) if conditional else found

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
        if reading.dealer.done_at == NEVER and any(box.needs_dealer for box in reading.boxes):
            return NEVER
        acts = sum(fit.waits_for_dealer for fit in fits)
        return max(self.last_card + PER_BOX * acts, *(fit.dealer_acted for fit in fits)) + QUIET
