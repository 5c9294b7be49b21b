"""What the benchmarks share."""

import statistics
import time

import psutil


def best(work, repeats=5):
    """The shortest of several timings, in seconds."""
    timings = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        timings.append(time.perf_counter() - started)
    return min(timings)


def median(measure, repeats=5):
    return statistics.median(measure() for _ in range(repeats))


def cpu_seconds(terminal):
    return sum(psutil.Process(terminal.process.pid).cpu_times()[:2])


def resident_mb(terminal):
    return psutil.Process(terminal.process.pid).memory_info().rss / 2**20


def wait_for(terminal, marker, start=0, timeout=120):
    """Read raw output until `marker` comes, and return the seconds that took."""
    started = time.perf_counter()
    while terminal.output.find(marker, start) < 0:
        start = max(start, len(terminal.output) - len(marker))
        terminal.read(0.002)
        if time.perf_counter() - started > timeout:
            raise TimeoutError(marker)
    return time.perf_counter() - started


def row(what, ours, peer=None, peer_name="", unit=""):
    beside = "" if peer is None else f"   {peer_name} {peer:.3g}{unit}   ratio {ours / peer if peer else 0:.2f}"
    print(f"{what:57} {ours:.3g}{unit}{beside}", flush=True)
