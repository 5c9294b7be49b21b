"""Looks at a pane's world."""

from tca.experiment.runner import Runner


def snapshot(pane):
    runner = Runner(1)
    runner.close()
    return runner.snapshot(pane)
