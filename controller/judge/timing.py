"""What the judge assumes about how fast people move, in seconds. Each value errs on the side of not accusing."""

from math import inf

NEVER = inf

# Chips
DWELL = 1.55  # a stack that stands longer than this is not a step in a payout or a colour change
HAND_TO_HAND = 3.5  # the longest pause between settling one split hand and the next
BUST = 3.5  # a bust is usually collected within this; a slower dealer is allowed for before anyone is accused
QUICKEST_PULL = 0.25  # nobody is paid and takes the chips away faster than this
SILENCE = 10.0  # an antenna that has given no complete read for this long is blind
GRACE = 0.3  # chips that move this soon after a card leaves the shoe moved together with it

# Cards
LANDING = 3.0  # a pulse later than this is not the landing of the card before it
DEAL_BEAT = 1.6  # cards of a first deal follow each other faster than this
SLOW_BEAT = 3.0  # unless the dealer is slow, which costs a round when the thread has been lost

# A gap in monitoring
QUICKEST_SHUFFLE = 10.0  # a shuffled stack may have gone into the shoe during a longer gap
UNEXPECTED_SHUFFLE = 45.0  # or during a shorter one, after such a pause, though none was due

# The end of a round, where no sweep was signalled
PER_BOX = 0.7  # the least time to pay or collect one box
QUIET = 2.3  # nobody starts on their next bet this soon after the dealer's last payout or collection
CLEARED = 2.0  # the last round is settled at least this long before the next one's first card
BETWEEN_ROUNDS = 4.0  # the shortest pause from one round's last card to the next one's first

# How long the judge waits
AFTER_SWEEP = 4.0  # for the reads that confirm the last settlement
NAMING = 30.0  # for evidence that singles out one breach, once some breach is proved
IDLE = 20.0  # before it states the results of a finished round that nobody has swept
