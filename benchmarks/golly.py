"""Times tca and bgolly on the same file, each in its own process, in CPU seconds and without start-up."""

import json
import math
import os
import resource
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import tca
from tests.oracle import GOLLY, algorithm_for


class Cost(NamedTuple):
    seconds: float
    megabytes: float = 0
    wall_seconds: float = 0
    population: int | None = None


def _run(command, seconds, cores=1):
    """Its resource usage and what it printed, or None if it failed or needed more than `seconds`."""

    def confine():
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:cores])
        resource.setrlimit(resource.RLIMIT_CPU, (math.ceil(seconds),) * 2)

    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, preexec_fn=confine)
    with process.stdout:
        out = process.stdout.read().decode(errors="replace")
    _, status, usage = os.wait4(process.pid, 0)
    return None if status else usage, out


def own_cost(path, steps, engine="either", repeats=2, cores=1, seconds=300):
    runs = [
        _run([sys.executable, "-m", "benchmarks.stepping", path, steps, engine], seconds, cores) for _ in range(repeats)
    ]
    return min(Cost(*json.loads(out)) if usage else Cost(math.inf) for usage, out in runs)


def bgolly(algorithm, *arguments, seconds):
    return _run(["stdbuf", "-oL", "bgolly", "-a", algorithm, "-s", f"{GOLLY}/Rules/", "-M", 512, *arguments], seconds)


def algorithms_for(path):
    algorithm, is_bounded = algorithm_for(path), ":" in str(tca.open(path).rule)
    if algorithm not in ("QuickLife", "HashLife"):
        return [algorithm]
    return ["QuickLife"] if is_bounded else ["HashLife", "QuickLife"][:: 1 if algorithm == "HashLife" else -1]


def peer_cost(path, steps, repeats=2, algorithms=None):
    """With the best of its algorithms, and of one leap or doubling steps. Returns that algorithm too."""
    best, start = (Cost(120), "none"), tca.open(path).generation
    for algorithm in algorithms or algorithms_for(path):
        hashes = algorithm not in ("QuickLife", "Larger than Life")
        idle, _ = bgolly(algorithm, "-m", 0, path, seconds=best[0].seconds + 3)
        for way in (
            [["-i", steps], *([["-2"]] if hashes and steps.bit_count() == 1 and not start else [])] if idle else ()
        ):
            for _ in range(repeats):
                opening = idle.ru_utime + idle.ru_stime
                usage, out = bgolly(algorithm, *way, "-m", start + steps, path, seconds=best[0].seconds + opening + 0.1)
                if not usage:
                    break
                seconds, megabytes = (
                    usage.ru_utime + usage.ru_stime - opening,
                    (usage.ru_maxrss - idle.ru_maxrss) / 1024,
                )
                best = min(best, (Cost(seconds, megabytes, 0, int(out.split()[-1].replace(",", ""))), algorithm))
    return best


def race(path, steps, repeats=2, algorithms=None):
    """The costs for tca and for bgolly, and the algorithm of bgolly's that was best."""
    own, (peer, algorithm) = own_cost(path, steps, repeats=repeats), peer_cost(path, steps, repeats, algorithms)
    assert own.population == peer.population or math.isinf(own.seconds), (path, own, peer)
    return own, peer, algorithm


def soup(folder, rule, side, density):
    path = Path(folder, "soup.rle")
    edge = {} if ":" in rule else {"edge": "endless"}
    tca.create(rule, size=(side, side), seed=1, density=density, **edge).save(path, overwrite=True)
    return path
