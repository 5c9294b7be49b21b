"""How many cores are used."""

import pytest

from tca.sim.jit import cores, thread_count


@pytest.mark.parametrize(
    ("membership", "files", "expected"),
    [
        ("0::/", {"cpu.max": "max 100000"}, 16),
        ("0::/", {"cpu.max": "250000 100000"}, 2),
        ("0::/", {"cpu.max": "50000 100000"}, 1),
        ("0::/a/b", {"a/b/cpu.max": "max 100000", "a/cpu.max": "400000 100000"}, 4),
        ("4:cpu,cpuacct:/docker/1", {"cpu,cpuacct/cpu.cfs_quota_us": "300", "cpu,cpuacct/cpu.cfs_period_us": "100"}, 3),
        ("4:cpu:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 16),
    ],
)
def test_a_containers_quota_is_heeded(monkeypatch, tmp_path, membership, files, expected):
    for name, text in {"membership": membership, **files}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    monkeypatch.setattr(cores, "CGROUP_ROOT", tmp_path)
    monkeypatch.setattr(cores, "CGROUP_MEMBERSHIP", tmp_path / "membership")
    monkeypatch.setattr("os.sched_getaffinity", lambda process: range(16), raising=False)
    assert cores.cores() == expected


@pytest.mark.parametrize("idle", [1, 2, 5, 16])
def test_threads_cost_little_more_than_one_and_use_the_cores_that_are_idle(monkeypatch, idle):
    """In this model a slice takes ten times as long as it would alone, if it has more threads than idle cores."""
    monkeypatch.setattr(thread_count, "cores", lambda: 16)
    monkeypatch.setattr(thread_count, "is_any_idle", lambda: True)
    chooser, wall, processor = thread_count.ThreadCount(), 0, 0
    for _ in range(5000):
        threads = chooser.threads(1)
        seconds = 1 / threads if threads <= idle else 10
        chooser.record_slice(threads, 1, seconds, seconds)
        wall, processor = wall + seconds, processor + min(threads, idle) * min(seconds, 1)
    assert processor < 1.5 * 5000
    assert wall < 5000 * (1.05 if idle == 1 else 0.75)


def test_a_thread_that_takes_turns_with_other_work_never_starts_another(monkeypatch):
    monkeypatch.setattr(thread_count, "cores", lambda: 16)
    monkeypatch.setattr(thread_count, "is_any_idle", lambda: True)
    chooser = thread_count.ThreadCount()
    for turn in range(5000):  # Two slices in three go by without losing the core.
        assert chooser.threads(1) == 1
        chooser.record_slice(1, 1, 0.004 if turn % 3 else 0.012, 0.004)


@pytest.mark.parametrize(("running", "expected"), [(1, True), (3, True), (4, False), (9, False)])
def test_a_core_is_idle_if_fewer_threads_are_running_than_there_are_cores(monkeypatch, tmp_path, running, expected):
    (tmp_path / "load").write_text(f"4.19 1.83 1.08 {running}/122 13648\n")
    monkeypatch.setattr(cores, "LOAD_AVERAGE", tmp_path / "load")
    monkeypatch.setattr("os.cpu_count", lambda: 4)
    assert cores.is_any_idle() == expected
