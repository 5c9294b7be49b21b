"""The state of an experiment apart from its panes, such as its focus, as plain data for a file."""

from dataclasses import replace
from typing import Any, get_args

from tca.errors import TcaError
from tca.evolution.breeder import BREEDING
from tca.experiment.experiment import Experiment
from tca.experiment.undo import Mode
from tca.sim.parameters import Choice, Flag, Integer, Real, Settings, parse_all

FLAGS = ("zoomed", "paused", "change_all")


def state_of(experiment: Experiment) -> dict[str, Any]:
    return {
        **{name: getattr(experiment, name) for name in ("focus", *FLAGS)},
        "shown": len(experiment.panes),
        "mode": experiment.mode,
        "rates": list(experiment.undo_stack.present.rates),
        "breeding": dict(experiment.breeder.settings),
        "random": experiment.rng.bit_generator.state,
    }


def restore_state(experiment: Experiment, saved: Settings) -> None:
    """Whatever is missing stays as it is."""
    present = experiment.undo_stack.present
    try:
        count = min(Integer(9, 1, 9).parse(saved.get("shown", 9)), present.count)
        experiment.focus = max(0, min(Integer(0, -(2**31), 2**31).parse(saved.get("focus", 0)), count - 1))
        for name in FLAGS:
            setattr(experiment, name, Flag(False).parse(saved.get(name, getattr(experiment, name))))
        rates = (*(Real(0, 0, 0.9).parse(rate) for rate in saved.get("rates", ())), *present.rates)[:9]
        experiment.undo_stack.present = replace(
            present, count=count, mode=Choice("free", get_args(Mode)).parse(saved.get("mode", "free")), rates=rates
        )
        experiment.breeder.settings.update(parse_all(BREEDING, saved.get("breeding", {})))
        experiment.rng.bit_generator.state = saved.get("random", experiment.rng.bit_generator.state)
    except (TypeError, ValueError, LookupError, AttributeError, OverflowError) as error:
        raise TcaError(f"the lab's part of the file is damaged ({type(error).__name__})") from None
