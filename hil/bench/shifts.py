"""Plays simulated rounds on a bench, and gives back what was done on the controller's own clock."""

import asyncio
import time
from collections.abc import Iterable
from dataclasses import replace
from heapq import merge
from itertools import takewhile

from hil.acts import Act, Mistake
from hil.bench.bench import Bench
from hil.faults import Fault, Happening
from hil.simulation import Round, Shift, play

LAST_WORDS = 8.0  # seconds for the controller to finish with the last round


def rounds_within(shift: Shift, seconds: float) -> list[Round]:
    """As many whole rounds as fit, and at least one."""
    rounds = play(shift)
    return [next(rounds), *takewhile(lambda each: each.swept + LAST_WORDS <= seconds, rounds)]


async def play_rounds(bench: Bench, rounds: list[Round], faults: Iterable[Fault] = ()) -> list[Round]:
    """The same rounds, with each time replaced by the trace's `t` at which it really happened."""
    happened: dict[float, float] = {}

    def note(act: Happening) -> None:
        happened.setdefault(act.t, time.monotonic() - bench.controller.origin)

    acts: Iterable[Happening] = (act for each in rounds for act in each.acts)
    await bench.play(merge(acts, faults, key=lambda act: act.t), note)
    await asyncio.sleep(LAST_WORDS)
    bench.check_running()
    return [_retimed(each, happened) for each in rounds]


def _retimed(played: Round, happened: dict[float, float]) -> Round:
    def real(t: float) -> float:
        nearest = min((act.t for act in played.acts), key=lambda planned: abs(planned - t))
        return t + happened[nearest] - nearest

    acts: list[Act] = [replace(act, t=happened[act.t]) for act in played.acts]
    mistake = next((act for act in acts if isinstance(act, Mistake)), None)
    return Round(acts, real(played.start), real(played.swept), played.net, mistake)
