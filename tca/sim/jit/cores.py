"""Finds out how many cores this process may use, and whether any is idle."""

import os
from contextlib import suppress
from functools import cache
from pathlib import Path

CGROUP_ROOT = Path("/sys/fs/cgroup")
CGROUP_MEMBERSHIP = Path("/proc/self/cgroup")
LOAD_AVERAGE = Path("/proc/loadavg")
QUOTA_FILES = (("cpu.max",), ("cpu.cfs_quota_us", "cpu.cfs_period_us"))
"""The files that hold a quota, in the second and first versions of Linux's control groups.

Either set holds two numbers: the processor time that is allowed, and the period in which it is allowed.
"""


def cores() -> int:
    """Count the cores that this process may run on, or fewer if a container gives it less time than they have."""
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    quotas = _quotas(CGROUP_ROOT, CGROUP_MEMBERSHIP)
    return max(1, int(min([usable, *quotas])))


def is_any_idle() -> bool:
    """Say whether a core has nothing to run just now. Only Linux tells, so elsewhere this is always true."""
    with suppress(OSError, ValueError, IndexError):
        running_of_total = LOAD_AVERAGE.read_text().split()[3]  # Such as "2/122".
        running_threads = int(running_of_total.partition("/")[0])
        return running_threads < (os.cpu_count() or 1)
    return True


@cache
def _quotas(root: Path, membership: Path) -> list[float]:
    """List the quotas, in cores, of this process's control groups and of all the groups above them."""
    if not membership.exists():
        return []
    quotas = []
    for line in membership.read_text().splitlines():
        _, controllers, path = line.split(":", 2)
        group = Path(path.lstrip("/"))
        for ancestor in (group, *group.parents):
            quotas += _quotas_in(root / controllers / ancestor)
    return quotas


def _quotas_in(folder: Path) -> list[float]:
    quotas = []
    for names in QUOTA_FILES:
        with suppress(OSError, ValueError):  # The files may not exist, or may say "max" for no limit.
            allowed, period = map(int, " ".join((folder / name).read_text() for name in names).split())
            if allowed > 0:  # -1 also means no limit.
                quotas.append(allowed / period)
    return quotas
