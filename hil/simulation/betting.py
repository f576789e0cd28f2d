"""From one sweep to the next first card: players clear their winnings and place their bets."""

from hil.simulation import shuffling
from hil.simulation.chips import Layout, Move
from hil.simulation.hands import Box
from hil.simulation.script import Script

USUAL_BETS = (1, 1, 1.5, 1.5, 2, 2.5, 2.5, 3, 3.5, 4.5, 5, 7.5, 10, 12.5, 20, 50)  # times the minimum


def usual_bet(script: Script) -> int:
    shift = script.shift
    step = 2 * shift.smallest_chip
    cents = int(script.rng.choice(USUAL_BETS) * shift.min // step) * step
    # An odd amount makes 3 to 2 need rounding.
    odd = shift.smallest_chip if shift.bettors_per_box == 1 and script.sometimes(0.04) else 0
    return min(max(cents + odd, shift.min), shift.max)


class Betting:
    """Leaves the script with its boxes wagered and its clock at the first card."""

    def __init__(self, script: Script, layout: Layout, last_wagers: dict[int, int]) -> None:
        self._script = script
        self._layout = layout
        self._last_wagers = last_wagers
        self._swept = script.clock
        self._opening = not last_wagers
        self._hurried = self._opening or script.sometimes(0.08)
        self._cheat = script.rng.choice(script.seats)
        self._touched: dict[str, float] = {}
        self._last_moment: list[tuple[float, Move]] = []  # each with its lead on the first card

    def run(self) -> None:
        script = self._script
        standing = {number: self._clear_winnings(number) for number in range(1, script.shift.boxes + 1)}
        bets_wait = not self._opening and not script.sometimes(0.4)
        if bets_wait:
            self._ready_shoe()
        for number, cents in standing.items():
            self._bet(number, cents)
        if not bets_wait:
            self._ready_shoe()
        self._wait_for_bets()
        shuffling.shuffle_if_cut_card_is_first(script)
        script.moves += [move._replace(t=script.clock - lead * script.shift.pace) for lead, move in self._last_moment]
        self._own_up()

    def _ready_shoe(self) -> None:
        if self._opening:
            shuffling.open_shoe(self._script)
            return
        shuffling.shuffle_if_due(self._script)
        if self._script.changing_dealer:
            shuffling.change_dealer(self._script)

    def _set(self, spot: str, cents: int, t: float, counterfeit: bool = False) -> None:
        t = self._touched[spot] = max(t, self._touched.get(spot, 0) + 0.3 * self._script.shift.pace)
        self._script.moves.append(Move(t, spot, "wager", cents, counterfeit=counterfeit))

    def _clear_winnings(self, number: int) -> int:
        """Take back what the last round left, and return what stays out as the next bet."""
        spot = f"{number}.bet"
        stays = self._leaves_out(number, spot)
        for each, cents in ((spot, stays), (f"{number}.insurance", 0)):
            if self._layout.total(each) != cents:
                self._set(each, cents, self._swept + self._script.seconds(0.1, 2.5 if self._hurried else 5))
        return stays

    def _leaves_out(self, number: int, spot: str) -> int:
        script, left = self._script, self._layout.total(spot)
        if number not in script.seats or not self._layout.fit_to_bet(spot) or script.rng.random() < 0.3:
            return 0
        stays = left if script.sometimes(0.25) else min(left, self._last_wagers.get(number, 0))
        return stays if script.shift.min <= stays <= script.shift.max else 0

    def _bet(self, number: int, standing: int) -> None:
        script, spot = self._script, f"{number}.bet"
        t = script.clock + script.seconds(1, 2.8 if self._hurried else 5)
        if number not in script.seats:
            if script.sometimes(0.02):
                self._set(spot, usual_bet(script), t)
                self._last_moment.append((1.0, Move(t, spot, "wager", 0)))
            return
        box = Box(number, self._unlawful_shares(number) or self._shares(standing))
        script.boxes.append(box)
        if number == self._cheat and script.intends("unregistered-chip"):
            self._set(spot, box.wager, t, counterfeit=True)
        elif script.sometimes(0.06):
            self._bet_at_the_last_moment(box, t)
        elif box.wager != standing:
            self._set(spot, box.wager, t)

    def _bet_at_the_last_moment(self, box: Box, t: float) -> None:
        """Place, raise or restack the bet."""
        before = self._script.rng.choice((0, self._script.less_than(box.wager), box.wager))
        self._set(box.spot, before, t)
        steps = (0, box.wager) if before == box.wager else (box.wager,)
        self._last_moment += [(0.3, Move(t, box.spot, "wager", cents)) for cents in steps]

    def _shares(self, standing: int) -> tuple[int, ...]:
        script = self._script
        first = standing if standing and script.rng.random() < 0.7 else usual_bet(script)
        return first, *(usual_bet(script) for _ in range(script.rng.randrange(script.shift.bettors_per_box)))

    def _unlawful_shares(self, number: int) -> tuple[int, ...]:
        script, shift = self._script, self._script.shift
        if number == self._cheat and script.intends("under-minimum"):
            return (script.less_than(shift.min),)
        if number == self._cheat and script.intends("over-maximum"):
            return (shift.max * shift.bettors_per_box + usual_bet(script),)
        return ()

    def _wait_for_bets(self) -> None:
        script, pace = self._script, self._script.shift.pace
        quiet = max([script.clock, *self._touched.values()])
        script.clock = max(quiet + (1.1 * pace if self._hurried else script.seconds(1.5, 4.5)), self._swept + 4 * pace)

    def _own_up(self) -> None:
        """What was wrong before the deal becomes a mistake with the first card."""
        script = self._script
        for name in ("under-minimum", "over-maximum", "unregistered-chip"):
            script.errs(name, script.boxes[script.seats.index(self._cheat)])
        for name in ("dealt-past-cut-card", "shuffle-skipped"):
            script.errs(name)
