"""Short simulated shifts, each chosen because some deliberate break of the judge marked worse on it.

The marks compare the findings with the simulator's truth, and `hard_shifts.csv` holds the worst that are accepted.
A change that does better passes. Accept a worse mark only for a reason, such as a false alert that it prevents.
"""

import csv
from pathlib import Path

import pytest

from tests.judge.shifts import judged, marks, simulated, with_mishaps

ROUNDS = 8
KINDS = {
    "mistakes": {"fault_rate": 0.6},
    "few-players": {"fault_rate": 0.5, "players": 1, "quirks": 2},
    "noisy": {"noise": 4, "quirks": 2, "players": 3},
    "quick": {"fault_rate": 0.3, "noise": 2, "pace": 0.75, "quirks": 3, "players": 2, "dealer_rounds": 3},
    "british": {"fault_rate": 0.5, "rules": "british-house", "players": 3},
    "shared-boxes": {"fault_rate": 0.2, "bettors_per_box": 3, "rules": "qld-schedule-2d", "players": 2, "pace": 1.3},
    "mishaps": {"fault_rate": 0.25, "players": 2},
}
GAINS = ["caught", "named", "stated", "verified"]
COSTS = ["doubts", "unaccounted", "delay"]
NEVER = ["false alerts", "wrong results", "misnamed", "second alerts", "mispays verified"]

with Path(__file__).with_name("hard_shifts.csv").open() as listed:
    SHIFTS = list(csv.DictReader(listed))


def shift(fit_out, kind, seed):
    rounds, table, lines = simulated(ROUNDS, fit_out, seed=seed, **KINDS[kind])
    return rounds, table, list(with_mishaps(lines, seed)) if kind == "mishaps" else lines


def shortfalls(got, accepted):
    worse = [name for name in GAINS if got[name] < int(accepted[name])]
    worse += [name for name in COSTS if got[name] > int(accepted[name])]
    return {name: got[name] for name in [*worse, *filter(got.get, NEVER)]}


@pytest.mark.parametrize("row", SHIFTS, ids=lambda row: f"{row['fit_out']}-{row['kind']}-{row['seed']}")
def test_a_hard_shift_marks_no_worse(row):
    rounds, table, lines = shift(row["fit_out"], row["kind"], int(row["seed"]))
    assert shortfalls(marks(rounds, judged(table, lines)), row) == {}
