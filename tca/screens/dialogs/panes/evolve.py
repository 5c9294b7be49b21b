"""Cloning, breeding, and the information grid."""

from functools import partial

from rich.style import Style
from rich.text import Text

from tca.experiment.breeder import BREEDING
from tca.experiment.experiment import Experiment
from tca.experiment.sweep import Ramp, sweepable
from tca.render.picture_grid import grid_shape
from tca.screens.context import Context
from tca.screens.panels.form import Form, fields
from tca.screens.panels.panel import Panel
from tca.screens.theme import DIM, KEY, PLAIN
from tca.screens.widgets.rows import GAP, FieldRow, Item, Row, heading
from tca.screens.widgets.text import styled
from tca.sim.parameters import Choice, Flag, Integer

SCALES = Choice("additive", ("additive", "multiplicative"), help="Even steps, or even ratios")


def _table(experiment: Experiment, with_titles: bool = False) -> list[Row]:
    """Each pane's entropy and score, laid out as the panes are."""
    breeder = experiment.breeder
    count = len(experiment.panes)
    columns = grid_shape(count)[0]
    lines = list[Row]()

    def line(indices: range, texts: list[str], style: Style) -> Text:
        cells = (text if len(text) <= 11 else f"{text[:10]}…" for text in texts)
        return styled(
            *((f" {c:11}", KEY if i == experiment.focus else style) for i, c in zip(indices, cells, strict=True))
        )

    def reading(i: int) -> str:
        return f"{breeder.readings[i].entropy:.2f} {breeder.score(i):.0f}" if i in breeder.readings else "…"

    for row in (range(start, min(start + columns, count)) for start in range(0, count, columns)):
        if with_titles:
            lines.append(line(row, [experiment.panes[i].recipe.title.replace(" · ", " ") for i in row], DIM))
        lines.append(line(row, list(map(reading, row)), PLAIN))
    return [heading("Entropy and score, by pane"), *lines]


def evolve(lab: Context) -> Panel:
    experiment = lab.experiment
    settings = lab.experiment.breeder.settings
    chosen = {"partner": (experiment.focus + 1) % len(experiment.panes) + 1}

    def rows() -> list[Row]:
        strength, *breeding = fields(BREEDING, settings, settings.__setitem__)
        partner = {"partner": Integer(1, 1, len(experiment.panes), help="The pane to breed the focused one with")}
        progress = styled((f" step {experiment.breeder.steps:.0f} of {settings['cycle']}", DIM))
        return [
            Item(
                "Copy to all",
                "Every pane becomes this one, cells and all.",
                partial(experiment.copy_to_all, mutates=False),
            ),
            Item(
                "Copy and mutate",
                "The others become mutants of this one.",
                partial(experiment.copy_to_all, mutates=True),
            ),
            Item("Mutate all", "Each pane's rule changes a little.", experiment.mutate_all),
            Item(
                "Breed with partner",
                "The others become children of the two.",
                lambda: experiment.cross(chosen["partner"] - 1),
            ),
            *fields(partner, chosen, chosen.__setitem__),  # type: ignore[arg-type]
            strength,
            *_table(experiment),
            heading("Breeding"),
            *breeding,
            progress if settings["breeding"] else Text(),
        ]

    return Form(lab, "Breeding", rows, shows_all=True, shows_scores=True)


def information_grid(lab: Context) -> Panel:
    experiment = lab.experiment
    base = experiment.focused.recipe
    parameters = sweepable(base)
    state = {"lockstep": experiment.is_linked}

    def ramp_of(name: str) -> Ramp | None:
        if name not in parameters:
            return None
        parameter = parameters[name]
        value = base.values[name]
        ends = parameter.random or ((value / 2, value * 2) if value else (0, parameter.nudge(value, 10)))
        return Ramp(name, *map(parameter.limit, ends))

    ramps = dict(zip(("across", "down"), map(ramp_of, [*parameters, "", ""]), strict=False))

    def apply() -> None:
        experiment.sweep(base, ramps["across"], ramps["down"], state["lockstep"])

    def ramp_fields(way: str) -> list[Row]:
        def change(ramp: Ramp | None) -> None:
            experiment.sweep(base, **ramps | {way: ramp}, lockstep=state["lockstep"])
            ramps[way] = ramp

        ramp = ramps[way]
        other = ramps["down" if way == "across" else "across"]
        names = ("nothing", *(name for name in parameters if not other or name != other.name))
        choice = Choice("nothing", names, help=f"The parameter that changes {way} the panes")
        rows: list[Row] = [FieldRow(way, choice, ramp.name if ramp else "nothing", lambda name: change(ramp_of(name)))]
        if ramp:
            scale = SCALES.options[ramp.multiplies]
            rows += [
                FieldRow(
                    f"{way} from", parameters[ramp.name], ramp.first, lambda value: change(ramp._replace(first=value))
                ),
                FieldRow(
                    f"{way} to", parameters[ramp.name], ramp.last, lambda value: change(ramp._replace(last=value))
                ),
                FieldRow(
                    f"{way} scale", SCALES, scale, lambda name: change(ramp._replace(multiplies=name != "additive"))
                ),
            ]
        return rows

    def lock(on: bool) -> None:
        state["lockstep"] = on
        apply()

    def rows() -> list[Row]:
        lockstep = FieldRow(
            "lockstep", Flag(False, help="The panes advance and reset together"), state["lockstep"], lock
        )
        button = Item("Ramp the panes", f"Each becomes {base.title[:40]}, with its own values.", apply)
        controls = [button, *ramp_fields("across"), *ramp_fields("down"), lockstep] if parameters else [GAP]
        return [*controls, *_table(experiment, with_titles=True)]

    return Form(lab, "Grid", rows, shows_all=True, shows_scores=True)
