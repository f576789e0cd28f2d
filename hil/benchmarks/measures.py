"""What the benchmarks measure with: a process's costs, as Linux reports them, and percentiles."""

import os
from math import ceil, nan
from pathlib import Path


def cpu_seconds(pid: int) -> float:
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def peak_megabytes(pid: int) -> float:
    kibibytes = Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")[2].split()[0]
    return int(kibibytes) * 1024 / 1e6


def percentile(values: list[float], percent: int) -> float:
    """By nearest rank, which an infinite value does not upset."""
    return sorted(values)[ceil(len(values) * percent / 100) - 1] if values else nan
