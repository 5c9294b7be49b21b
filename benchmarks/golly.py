"""Times tca and bgolly on the same file, each in its own process and on one core, with start-up subtracted."""

import json
import os
import subprocess
import time

from tests.oracle import GOLLY
from tests.pseudo_terminal import TCA


def _measured(command):
    """Seconds, peak megabytes, and what it printed."""
    started = time.perf_counter()
    process = subprocess.Popen(
        list(map(str, command)), stdout=subprocess.PIPE, preexec_fn=lambda: os.sched_setaffinity(0, {0})
    )
    with process.stdout:
        out = process.stdout.read().decode()
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, out
    return time.perf_counter() - started, usage.ru_maxrss / 1024, out


def _net(command, idle, repeats):
    base, runs = (min(_measured(each) for _ in range(repeats)) for each in (idle, command))
    return runs[0] - base[0], runs[1] - base[1], runs[2]


def race(path, algorithm, steps, leap=False, repeats=2):
    """Seconds and megabytes beyond those of opening the file and taking one step, for tca and then for bgolly."""
    ours, theirs = (
        [*TCA, "run", path, "--json", "--steps"],
        ["bgolly", "-a", algorithm, "-s", f"{GOLLY}/Rules/", "-M", 512],
    )
    # Doubling steps are quicker for some patterns, and one leap for others. bgolly gets the better.
    ways = [["-i", steps], ["-2"]] if leap else [["-i", steps]]
    own = _net([*ours, steps], [*ours, 1], repeats)
    peer = min(_net([*theirs, *way, "-m", steps, path], [*theirs, "-m", 1, path], repeats) for way in ways)
    assert json.loads(own[2])["population"] == int(peer[2].split()[-1].replace(",", ""))
    return own[:2], peer[:2]
