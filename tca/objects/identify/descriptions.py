"""What has been found, in words."""

import re
from collections.abc import Mapping

from tca.objects.cycles.specimen import name_of
from tca.objects.identify.identity import Identity
from tca.sim.discrete.rule import CellRule
from tca.sim.rule import Rule

KINDS = {"s": "still life", "p": "p{} oscillator", "q": "p{} spaceship"}


def label_of(apgcode: str, rule: Rule) -> str:
    """Its name, or else its kind."""
    letter, number = re.findall(r"([spq])(\d+)", apgcode)[0]
    return (name_of(apgcode, rule) if isinstance(rule, CellRule) else "") or KINDS[letter].format(number)


def _headline(identity: Identity, start: int) -> str:
    match identity.kind:
        case "unknown":
            return f"unknown, as far as generation {identity.looked_to:,}"
        case "settles" | "dies" if identity.settled_at == start:
            return "settled already" if identity.kind == "settles" else "empty"
        case "settles" | "dies":
            return f"{identity.kind} at generation {identity.settled_at:,}"
    return identity.kind.replace("-", " ")


def _listed(census: dict[str, int], rule: Rule) -> list[str]:
    width = len(f"{max(census.values(), default=0):,}")
    labels = {code: label_of(code, rule) for code in census}
    longest = max(map(len, labels.values()), default=0)
    return [f"{count:{width},} {labels[code]:{longest}}  {code}" for code, count in census.items()]


def in_words(census: Mapping[str, int], rule: Rule) -> str:
    """Such as `4 blinkers, block`."""
    labels = {code: label_of(code, rule) for code in census}
    return (
        ", ".join(f"{n} {_plural(labels[code])}" if n > 1 else labels[code] for code, n in census.items()) or "nothing"
    )


def _plural(noun: str) -> str:
    return f"{noun}s".replace("loafs", "loaves").replace("bakerys", "bakeries")


def described(identity: Identity, rule: Rule, start: int) -> dict[str, str | list[str]]:
    """`start` is the generation that it was identified from."""
    way = identity.displacement
    facts: dict[str, str | list[str] | None] = {
        "kind": _headline(identity, start),
        "name": identity.name,
        "period": f"{identity.period:,}" if identity.period and identity.kind != "still-life" else None,
        "speed": f"{identity.speed}, by ({', '.join(map(str, way))})" if way else None,
        "heat": f"{identity.heat:.2f}".rstrip("0").rstrip(".") if identity.heat else None,
        "mod": f"{identity.mod:,}" if identity.mod and identity.mod != identity.period else None,
        "volatility": f"{identity.volatility:.2f}" if identity.volatility else None,
        "box": " × ".join(f"{side:,}" for side in identity.bounding_box or ()),
        "apgcode": identity.apgcode or (identity.why_no_apgcode and f"none: {identity.why_no_apgcode}"),
        "min rule": identity.min_rule,
        "max rule": identity.max_rule,
        "leaves" if identity.kind == "settles" else "made of": _listed(identity.census or {}, rule),
        "emits": _listed(identity.emits or {}, rule),
    }
    return {name: text for name, text in facts.items() if text}


def summary(identity: Identity, rule: Rule, start: int) -> str:
    """In one line."""
    facts = described(identity, rule, start)
    parts = [facts["kind"], f"period {facts['period']}" if "period" in facts else "", identity.speed, identity.name]
    return ", ".join(str(part) for part in parts if part)
