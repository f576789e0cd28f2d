STEPS = {
    "betting": "Taking bets",
    "first_cards": "First cards",
    "second_cards": "Second cards",
    "playing": "Players' turns",
    "dealer_drawing": "Dealer's hand",
    "settling": "Settling",
    "unfollowed": "Waiting for the next round",
}
