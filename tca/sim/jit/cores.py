"""How many cores this process may use."""

import os
from contextlib import suppress
from functools import cache
from pathlib import Path

GROUPS, MEMBERSHIP = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")
LOAD = Path("/proc/loadavg")
QUOTA_FILES = (("cpu.max",), ("cpu.cfs_quota_us", "cpu.cfs_period_us"))
"""In Linux's second and first versions of control groups. Either gives some time, and the period that it is for."""


def cores() -> int:
    """Those that it may run on, or fewer if a container gives it less time than they have."""
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, int(min([usable, *_quotas(GROUPS, MEMBERSHIP)])))


def is_any_idle() -> bool:
    """Whether a core has nothing to run just now. Only Linux tells, so elsewhere this is always true."""
    with suppress(OSError, ValueError, IndexError):
        running = int(LOAD.read_text().split()[3].partition("/")[0])
        return running < (os.cpu_count() or 1)
    return True


@cache
def _quotas(groups: Path, membership: Path) -> list[float]:
    """In cores, for this process's control group and those above it."""
    quotas: list[float] = []
    for line in membership.read_text().splitlines() if membership.exists() else ():
        _, controllers, path = line.split(":", 2)
        own = Path(path.lstrip("/"))
        for folder in (groups / controllers / each for each in (own, *own.parents)):
            for names in QUOTA_FILES:
                with suppress(OSError, ValueError):  # "max" is no limit, and neither is -1.
                    time, period = map(int, " ".join((folder / name).read_text() for name in names).split())
                    quotas += [time / period] if time > 0 else []
    return quotas
