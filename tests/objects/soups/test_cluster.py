"""A real Dask scheduler, with two workers on loopback."""

import json
import socket
import subprocess
import sys
import time
from contextlib import ExitStack

import distributed
import pytest

from tests.pseudo_terminal import TCA


@pytest.fixture
def address():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return f"tcp://127.0.0.1:{probe.getsockname()[1]}"


@pytest.fixture
def dask():
    with ExitStack() as stack:

        def start(*arguments):
            local = ["--no-dashboard", "--dashboard-address", "127.0.0.1:0", "--host", "127.0.0.1"]
            command = [sys.executable, "-m", "dask", *arguments, *local]
            process = stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
            stack.callback(process.kill)
            return process

        yield start


@pytest.mark.long
def test_a_seed_gives_the_same_on_one_core_on_all_and_on_a_cluster_that_loses_a_worker(tca, dask, address):
    dask("scheduler", "--port", address.rpartition(":")[2])
    workers = [dask("worker", address, "--nthreads", "1", "--no-nanny", "--name", name) for name in "ab"]
    census = ["census", "--soups", "5000", "--seed", "7", "--json"]
    hunt = ["hunt", "--rules", "10", "--seed", "7", "--json"]
    counted, hunted = (tca(*command, "--jobs", 1).json for command in (census, hunt))
    assert [tca(*command).json for command in (census, hunt)] == [counted, hunted]

    with distributed.Client(address, timeout=60, set_as_default=False) as client:
        client.wait_for_workers(2, 60)
        assert tca(*hunt, "--scheduler", address).json == hunted
        before = client.run(lambda dask_worker: dask_worker.state.executed_count)
        process = subprocess.Popen([*TCA, *census, "--scheduler", address], stdout=subprocess.PIPE)
        while any(
            count < before[at] + 2
            for at, count in client.run(lambda dask_worker: dask_worker.state.executed_count).items()
        ):
            time.sleep(0.02)
        workers[0].kill()
        assert process.poll() is None
        assert json.loads(process.communicate()[0]) == counted


def test_a_scheduler_that_cannot_be_reached_is_named(tca, address, monkeypatch):
    monkeypatch.setattr("tca.objects.workers.CONNECT_SECONDS", 0.3)
    assert tca("census", "--scheduler", address).refused("cannot reach", address)
    assert tca("hunt", "--scheduler", "nonsense://").refused("cannot reach")


def test_without_dask_the_extra_is_named(tca, address, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert tca("hunt", "--scheduler", address).refused("[cluster]")
