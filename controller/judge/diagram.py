"""Draws the procedure for the manual, from the table that the judge runs on."""

from collections import defaultdict

from controller.judge.procedure import BETTING, STEPS, TABLE, UNFOLLOWED


def diagram() -> str:
    """Mermaid text: every lawful move, and the breaches after which a round cannot be followed."""
    arrows: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    for row in TABLE:
        if row.breach is None or row.dest == UNFOLLOWED:
            for source in row.sources:
                arrows[source, row.dest]["misdeal" if row.breach else row.move.replace("_", " ")] = None
    lines = [f"[*] --> {BETTING}", *(f"{step}: {words}" for step, words in STEPS.items())]
    lines += [f"{source} --> {dest}: {', '.join(moves)}" for (source, dest), moves in arrows.items()]
    return "\n    ".join(["stateDiagram-v2", *lines])
