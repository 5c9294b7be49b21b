"""Parameters that many continuous rules have. One that is `steady` is left alone by randomizing and by mutation."""

from typing import Any

from tca.sim.parameters import Flag, Real


def intensity(default: float) -> Real:
    """Make the parameter `max_intensity`, which limits a rule's values and sets the size of its starts."""
    return Real(
        default, 1, 10_000, log=True, steady=True, label="highest value", help="Values stay within plus and minus this"
    )


VELOCITY = Real(
    500, 1, 1000, log=True, steady=True, label="highest velocity", help="Velocities stay within plus and minus this"
)
VARIANCE = Real(0.05, 0, 0.1, random=(0.02, 0.1), help="How much the cells differ from one another")


def spacetime(ratio: float, dt: float = 0.05) -> dict[str, Any]:
    """Make the parameters of a scheme with a time step and a space step.

    Until the flag `stable_dx` is turned off, dx is not set directly, but is `ratio` times dt.
    """
    return {
        "dt": Real(dt, 1e-4, 10, log=True, label="time step", help="The time that one step stands for"),
        "stable_dx": Flag(
            True, steady=True, label="stable spacing", help="Keep dx in proportion to dt, so that waves stay stable"
        ),
        "dx_ratio": Real(
            ratio,
            1,
            10,
            log=True,
            steady=True,
            when=lambda values: values["stable_dx"],
            label="spacing ratio",
            help="dx as a multiple of dt",
        ),
        "dx": Real(
            ratio * dt,
            1e-4,
            1e5,
            log=True,
            steady=True,
            when=lambda values: not values["stable_dx"],
            label="cell spacing",
            help="The distance between cells. Below dt, waves blow up",
        ),
    }
