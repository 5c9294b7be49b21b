import fcntl
import gc
import json
import os
import signal
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tca import cli
from tca.settings.folders import log_path
from tca.sim.jit import kernels

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
# Each full collection walks all that the compiler holds.
gc.set_threshold(20_000, 20, 100)


@pytest.fixture(autouse=True)
def clean_home(tmp_path, monkeypatch):
    """No test sees, or changes, the profile of whoever runs it."""
    for name in ("CONFIG", "STATE", "DATA", "CACHE"):
        monkeypatch.setenv(f"XDG_{name}_HOME", str(tmp_path / "home" / name.lower()))
    for name in ("NO_COLOR", "TMUX", "STY", "SSH_CONNECTION", "SSH_TTY", "COLUMNS", "LINES"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.chdir(tmp_path)
    log, handlers = log_path(), {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    yield
    for number, handler in handlers.items():  # The lab leaves its own in place.
        signal.signal(number, handler)
    assert not log.exists(), log.read_text()  # The lab carries on after an unexpected error, and a test must not.


@pytest.fixture(autouse=True, scope="session")
def compile_each_kernel_once(tmp_path_factory):
    """Make a worker wait for a kernel that another is compiling, and then take it from the cache."""
    is_worker = "PYTEST_XDIST_WORKER" in os.environ
    shared_folder = tmp_path_factory.getbasetemp().parent if is_worker else tmp_path_factory.getbasetemp()
    load_or_compile = kernels._load_or_compile

    def in_turn(function, name, signature):
        with (shared_folder / f"{name}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            try:
                return load_or_compile(function, name, signature)
            finally:
                fcntl.flock(lock, fcntl.LOCK_UN)  # Closing would not do, if a forked child has the file open too.

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(kernels, "_load_or_compile", in_turn)
        yield


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="leave out long tests, and run only a sample of each sweep")


def pytest_collection_modifyitems(config, items):
    """With --quick, leave to `make conformance` the long tests, and the cases of a sweep that are not in its sample."""
    if not config.getoption("--quick"):
        return
    left_out = []
    cases_by_test = defaultdict(list)
    for item in items:
        cases_by_test[item.path, item.originalname].append(item)
    for cases in cases_by_test.values():
        sample = _sample_of(cases)
        left_out += [case for case in cases if case not in sample or case.get_closest_marker("long")]
    config.hook.pytest_deselected(items=left_out)
    items[:] = [item for item in items if item not in left_out]


def _sample_of(cases):
    """Pick as many evenly spaced cases of one test as its mark asks for."""
    sweep = cases[0].get_closest_marker("sweep")
    if not sweep or "sample" not in sweep.kwargs:
        return cases
    size = sweep.kwargs["sample"]
    return [cases[index * len(cases) // size] for index in range(size)]


def pytest_sessionfinish(session):
    """CI has every outside file and program, so there a skip is a failure."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("TCA_NO_SKIPS") and reporter and reporter.stats.get("skipped"):
        reporter.write_line("TCA_NO_SKIPS is set, and some tests were skipped")
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert (self.status, self.err) == (0, "")
        return json.loads(self.out)

    def refused(self, *words):
        assert self.status != 0
        assert self.out == ""
        assert 1 <= len(self.err.splitlines()) <= 2
        assert "\x1b" not in self.err
        for word in words:
            assert word.casefold() in self.err.casefold()
        return True


@pytest.fixture
def tca(capsys):
    """Runs the command line in this process."""

    def run(*arguments):
        status = cli.run([str(argument) for argument in arguments])
        return Outcome(status, *capsys.readouterr())

    return run


@pytest.fixture
def profile_file(tmp_path) -> Path:
    from tca.settings.folders import profile_path

    profile_path().parent.mkdir(parents=True)
    return profile_path()


@pytest.fixture
def presses():
    """How long the monkeys go on."""
    return int(os.environ.get("TCA_MONKEY", 280))


@pytest.fixture
def monkey_seed():
    return int(os.environ.get("TCA_MONKEY_SEED", 0))
