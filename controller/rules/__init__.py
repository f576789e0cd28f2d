"""Blackjack as a rule set defines it: hands, payouts and citations."""
