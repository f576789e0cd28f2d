"""Follows the chips on each spot, and checks them against a reading of the cards."""
