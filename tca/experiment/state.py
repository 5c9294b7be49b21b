"""The state of an experiment apart from its panes, such as its focus, as plain data for a file."""

from dataclasses import replace
from typing import Any, get_args

from tca.errors import TcaError
from tca.evolution.breeder import BREEDING
from tca.experiment.experiment import MAX_PANES, Experiment
from tca.experiment.undo import Mode
from tca.sim.parameters import Choice, Flag, Integer, Real, Settings, parse_all

FLAGS = ("zoomed", "paused", "change_all")
"""The attributes of an `Experiment` that are saved under their own names, as true or false."""

# These check what a file says.
PANE_COUNT = Integer(MAX_PANES, 1, MAX_PANES)
FOCUS = Integer(0, -(2**31), 2**31)
"""A focus that is not one of the panes is no error, and is moved to the nearest."""
MUTATION_RATE = Real(0, 0, 0.9)
MODE = Choice("free", get_args(Mode))


def state_of(experiment: Experiment) -> dict[str, Any]:
    """Return what a file needs, beside the panes, to bring the lab back as it is."""
    return {
        "focus": experiment.focus,
        **{name: getattr(experiment, name) for name in FLAGS},
        "shown": len(experiment.panes),
        "mode": experiment.mode,
        "rates": list(experiment.undo_stack.present.rates),
        "breeding": dict(experiment.breeder.settings),
        "random": experiment.rng.bit_generator.state,
    }


def restore_state(experiment: Experiment, saved: Settings) -> None:
    """Bring back what `state_of` saved. Anything may be missing from it, as in the files of earlier releases."""
    try:
        _restore(experiment, saved)
    except (TypeError, ValueError, LookupError, AttributeError, OverflowError) as error:
        raise TcaError(f"the lab's part of the file is damaged ({type(error).__name__})") from None


def _restore(experiment: Experiment, saved: Settings) -> None:
    present = experiment.undo_stack.present
    count = min(PANE_COUNT.parse(saved.get("shown", MAX_PANES)), present.count)
    experiment.focus = max(0, min(FOCUS.parse(saved.get("focus", 0)), count - 1))
    for name in FLAGS:
        if name in saved:
            setattr(experiment, name, Flag(False).parse(saved[name]))
    saved_rates = [MUTATION_RATE.parse(rate) for rate in saved.get("rates", ())]
    rates = (*saved_rates, *present.rates)[:MAX_PANES]
    mode = MODE.parse(saved.get("mode", "free"))
    experiment.undo_stack.present = replace(present, count=count, mode=mode, rates=rates)
    experiment.breeder.settings.update(parse_all(BREEDING, saved.get("breeding", {})))
    if "random" in saved:
        experiment.rng.bit_generator.state = saved["random"]
