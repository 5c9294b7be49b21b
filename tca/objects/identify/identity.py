"""The result of identifying a pattern, and the ways to build one from a cycle or from ash.

A *cycle* is all the phases of a periodic pattern. *Ash* is the separate objects that a pattern has settled into.
"""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from typing import Any, Self

from tca.objects.cycles.cycle import Cycle
from tca.objects.cycles.measures import bounding_box_of, mod_of, volatility_of
from tca.objects.cycles.periods import speed_of
from tca.objects.cycles.rule_range import rule_range
from tca.objects.cycles.separation import Splitter
from tca.objects.cycles.specimen import Specimen, kind_of
from tca.objects.pause import Pause
from tca.objects.settling.ash import Ash


@dataclass(frozen=True)
class Identity:
    """The result of `tca.identify`: what a pattern is or settles into. A field that does not apply is None.

    Attributes:
        kind: still-life, oscillator, spaceship, gun, puffer, settles, dies or unknown.
        period: The generations after which it repeats, or the core of a gun or puffer does, or all that it settles
            into does.
        displacement: How far it moves in a period, as (dx, dy). y counts downward.
        speed: Such as `c/4 diagonal`.
        apgcode: Its name in Catagolue's notation.
        name: Its common name.
        heat: The mean number of cells that change in a generation.
        mod: The generations after which it comes back in any orientation.
        volatility: The share of an oscillator's cells that ever change.
        bounding_box: The (width, height) that holds every phase of an oscillator, or each phase of a spaceship.
        emits: What a gun or a puffer makes in a period, counted by apgcode.
        min_rule: The rule that has only the transitions that it uses.
        max_rule: The rule that has all but those that it must not have.
        settled_at: The generation from which it is nothing but separate objects, or is dead.
        census: Those objects, counted by apgcode, the commonest first.
        looked_to: For `unknown`, the generation that was reached.
        why_no_apgcode: For a still life, an oscillator or a spaceship that has no `apgcode`, the reason.
    """

    kind: str
    period: int | None = None
    displacement: tuple[int, ...] | None = None
    speed: str | None = None
    apgcode: str | None = None
    name: str | None = None
    heat: float | None = None
    min_rule: str | None = None
    max_rule: str | None = None
    settled_at: int | None = None
    census: dict[str, int] | None = None
    looked_to: int | None = None
    mod: int | None = None
    volatility: float | None = None
    bounding_box: tuple[int, ...] | None = None
    emits: dict[str, int] | None = None
    why_no_apgcode: str | None = None

    @classmethod
    def moving(cls, period: int, displacement: tuple[int, ...], kind: str = "") -> Self:
        """Describe something periodic by only its period and its motion, if any. Those decide `kind`, unless given."""
        kind = kind or kind_of(period, displacement)
        if not any(displacement):
            return cls(kind, period)
        return cls(kind, period, displacement, speed_of(displacement, period))

    @classmethod
    def settled(cls, ash: Ash, generation: int) -> Self:
        """Describe a pattern that settled or died at `generation`. It has a period if all its objects move alike."""
        if not ash.clusters:
            return cls("dies", settled_at=generation)
        cycles = {cluster.cycle for cluster in ash.clusters}
        moves_alike = len({cycle.velocity for cycle in cycles}) == 1
        period = math.lcm(*[cycle.period for cycle in cycles]) if moves_alike else None
        return cls("settles", period, settled_at=generation, census=census_of(ash.specimens))

    @classmethod
    def of(cls, cycle: Cycle, pause: Pause) -> Self:
        """Describe a still life, an oscillator or a spaceship in full."""
        identity = cls.moving(cycle.period, cycle.displacement)
        identity = replace(identity, heat=cycle.heat, bounding_box=bounding_box_of(cycle))
        if identity.kind == "oscillator":
            identity = replace(identity, volatility=volatility_of(cycle, pause))
        if not cycle.rule.is_uniform:
            return replace(identity, why_no_apgcode="under this rule, a pattern's place matters too")
        objects = Splitter(cycle.rule, pause).objects_in(cycle)
        is_spelled_already = len(objects) == 1 and objects[0].has_cells
        whole = objects[0] if is_spelled_already else Specimen.spelled_out(cycle, pause)
        min_rule, max_rule = rule_range(cycle, pause)
        return replace(
            identity,
            mod=mod_of(cycle),
            apgcode=whole.apgcode if whole.has_cells else None,
            why_no_apgcode=None if whole.has_cells else "only a pattern of two dimensions has one",
            name=whole.name or None,
            min_rule=min_rule.name if min_rule else None,
            max_rule=max_rule.name if max_rule else None,
            census=census_of(objects) if len(objects) > 1 else None,
        )

    def facts(self) -> dict[str, Any]:
        """Return the fields that apply, as `tca identify --json` prints them."""
        return {name: value for name, value in asdict(self).items() if value is not None}


def census_of(specimens: Iterable[Specimen]) -> dict[str, int]:
    """Count objects by apgcode, the commonest first."""
    return commonest_first(Counter(specimen.apgcode for specimen in specimens))


def commonest_first(counts: Counter[str]) -> dict[str, int]:
    """Sort counts from the largest down. Equal ones go in the order of their apgcodes."""
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))
