"""Draws the table from the readings. A card's place is certain only where they all agree."""

from collections.abc import Sequence

from controller.judge.candidate import Candidate
from controller.judge.chips.tracker import Felt, known_value
from controller.judge.procedure import BETTING, PLAYING, SETTLING, UNFOLLOWED
from controller.judge.readings import DEALER, Box, Drawn, Reading
from controller.judge.round import Round
from controller.judge.search import Setting
from controller.judge.timing import IDLE, NEVER
from controller.judge.view import BoxView, CardView, HandView, TableView
from controller.rules.hands import VALUES, Hand, hand_of

_MOST_SHOWN = 200  # readings; more would not change the picture, and would hold up the judge
_A_ROUND_OF_READS = 2.0  # seconds


def lay_out(current: Candidate | None, setting: Setting, now: float) -> TableView:
    felt = setting.felt
    boxes = [
        BoxView(bet.box, known_value(bet.stack.chips), known_value(insurance.stack.chips), None, [])
        for bet, insurance in zip(felt.bets, felt.insurance, strict=True)
    ]
    view = TableView(BETTING, None, HandView([], None), boxes)
    if current is None or current.may_be_burnt or _is_over(current, now):
        return view
    view.round_start = current.start
    if readings := likely_readings(current, felt):
        _show_readings(view, readings, current)
    else:
        _show_pulses(view, current.cards)
    return view


def likely_readings(current: Round, felt: Felt) -> list[Reading]:
    """The readings that the chips as they now stand favour, with the cards that the judge still waits on."""
    readings = [reading for reading in current.search.readings if reading.step != UNFOLLOWED]
    readings = _plainest(readings[:: len(readings) // _MOST_SHOWN + 1], current, felt)
    for card in current.cards[current.search.dealt :]:
        if not card.face:
            break
        readings = _plainest(current.search.preview(readings, card)[:_MOST_SHOWN], current, felt) or readings
    return readings


def _plainest(readings: list[Reading], current: Round, felt: Felt) -> list[Reading]:
    if len(readings) < 2:
        return readings
    auditor = current.search.auditor
    staked = [bool(spot.stack_at(current.start + _A_ROUND_OF_READS).value) for spot in felt.bets]

    def surprises(reading: Reading) -> int:
        passed = DEALER if reading.dealer.cards else reading.turn
        odd = sum(bool(box.size) != staked[box.number - 1] for box in reading.boxes if box.number <= passed)
        unseen = sum(
            felt.bets[box.number - 1].stack.first < each.earliest for box in reading.boxes for each in box.raises
        )
        return odd + unseen + reading.dealer.lost_pulses + len(reading.breaches) + auditor.strained(reading)

    scores = [surprises(reading) for reading in readings]
    least = min(scores)
    return [reading for reading, score in zip(readings, scores, strict=True) if score == least]


def _is_over(current: Candidate, now: float) -> bool:
    return current.over < NEVER or (current.stated and now >= current.cards[-1].t + IDLE)


def _show_readings(view: TableView, readings: Sequence[Reading], current: Round) -> None:
    shown, auditor = readings[0], current.search.auditor
    dealers = {reading.dealer for reading in readings}
    view.step = shown.step
    view.dealer = _hand(shown.dealer.cards, shown.dealer.hand, [dealer.cards for dealer in dealers])
    for box, box_view in zip(shown.boxes, view.boxes, strict=True):
        if not box.size:
            continue
        rivals = {reading.boxes[box.number - 1] for reading in readings}
        box_view.wager = auditor.case(box).wager
        box_view.hands = [_hand(*each, _at(rivals, i)) for i, each in enumerate(zip(box.cards, box.hands, strict=True))]
        box_view.in_play = shown.step == PLAYING and shown.turn == box.number and box.needs_dealer
        if shown.step == SETTLING and all(card.face and not card.maybe_burnt for card in current.cards):
            nets = {auditor.fit(reading, reading.boxes[box.number - 1]).net for reading in readings}
            box_view.due = nets.pop() if len(nets) == 1 else None


def _at(boxes: set[Box], index: int) -> list[tuple[Drawn, ...]]:
    return [box.cards[index] if index < len(box.cards) else () for box in boxes]


def _hand(cards: Sequence[Drawn], hand: Hand, rivals: Sequence[Sequence[Drawn]]) -> HandView:
    shown = [
        CardView(None, False, card.t)
        if card.maybe_burnt
        else CardView(card.face, all(card in rival for rival in rivals), card.t, place >= hand.size)
        for place, card in enumerate(cards)
    ]
    if not cards or any(card.card is None for card in shown):
        return HandView(shown, None, doubled=hand.doubled)
    return HandView(shown, hand.total, hand.soft, hand.blackjack, hand.doubled)


def _show_pulses(view: TableView, cards: Sequence[Drawn]) -> None:
    """With no reading to go by, shows each card where a sensor saw it land."""

    def hand_at(seat: int) -> HandView:
        landed = [card for card in cards if card.seat == seat]
        return _hand(landed, hand_of(*(VALUES[card.face[0]] if card.face else 0 for card in landed)), [])

    view.step, view.dealer = UNFOLLOWED, hand_at(DEALER)
    for box in view.boxes:
        box.hands = [hand for hand in [hand_at(box.box)] if hand.cards]
