"""A seeded, simulated blackjack table, and a model of its sensors.

    shift = Shift(seed=1, fault_rate=0.25)
    rounds = list(islice(play(shift), 100))                       # what happened: acts, results and mistakes
    lines = trace_lines(shift, rounds, fit_out="dealer", noise=1)  # what the sensors made of it, as dictionaries
    write_trace(Path("shift.jsonl.gz"), shift, rounds)             # the same on disk, with its truth file

`chip_stock(shift)` is the register of every chip that play can use, and `FAULTS` lists the mistakes.
"""

from hil.simulation.chips import chip_stock
from hil.simulation.faults import FAULTS, faults_for
from hil.simulation.files import truth_line, truth_path, write_trace
from hil.simulation.house import HOUSES
from hil.simulation.sensors import FIT_OUTS, trace_lines
from hil.simulation.shift import Round, Shift
from hil.simulation.table import play

__all__ = [
    "FAULTS",
    "FIT_OUTS",
    "HOUSES",
    "Round",
    "Shift",
    "chip_stock",
    "faults_for",
    "play",
    "trace_lines",
    "truth_line",
    "truth_path",
    "write_trace",
]
