"""Parameters, declared once. Dialog fields, `--set`, randomizing, mutation and saving all follow."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, Self, TypeAlias

from tca.errors import TcaError, excerpt, located
from tca.sim.arrays import Random, one_of
from tca.sim.names import match

Settings: TypeAlias = Mapping[str, Any]


@dataclass(frozen=True)
class Parameter(ABC):
    default: Any
    _: KW_ONLY
    help: str = ""
    steady: bool = False
    """Randomizing and mutation leave it alone."""
    restarts: bool = False
    """A change needs a fresh world."""
    when: Callable[[Settings], bool] = lambda settings: True
    """Whether it matters, given its siblings. Dialogs hide it otherwise."""

    @abstractmethod
    def parse(self, value: object) -> Any:
        """Check typed text or a plain value, and return it in this parameter's type."""

    @abstractmethod
    def describe(self) -> str:
        """The values allowed, in a few words."""

    def restore(self, value: object) -> Any:
        """Like `parse`, for a value from a saved file."""
        return self.parse(value)

    def may_keep(self, value: object) -> bool:
        """False for a value that is left over from another rule, and gives way to the default."""
        return True

    def show(self, value: Any) -> str:
        return str(value)

    def nudge(self, value: Any, clicks: int) -> Any:
        return value

    def draw(self, value: Any, rng: Random) -> Any:
        """A random value to take the place of `value`."""
        return value

    def mutate(self, value: Any, rng: Random, strength: float) -> Any:
        return value

    def finely(self) -> Self:
        """With notches that are small enough to tune a rule by."""
        return self

    def starting_at(self, default: object) -> Self:
        return replace(self, default=self.parse(default))


Parameters: TypeAlias = Mapping[str, Parameter]


@dataclass(frozen=True)
class Real(Parameter):
    """A number from `low` to `high`. With `log` it moves by ratios, otherwise by even steps."""

    low: float
    high: float
    _: KW_ONLY
    log: bool = False
    random: tuple[float, float] | None = None
    """Where randomizing draws from. Without it, draws stay near the present value."""
    is_fine: bool = False
    """Whether a notch is about a hundredth of the value."""

    def parse(self, value: object) -> Any:
        number = self._number(value)
        if not self.low <= number <= self.high:
            raise TcaError(f"{excerpt(value)} is outside {self.describe()}")
        return number

    def restore(self, value: object) -> Any:
        # Other programs save values past our limits. Only a zero in a divisor would do harm.
        number = self._number(value)
        return self.parse(value) if number <= 0 < self.low else number

    def _number(self, value: object) -> float:
        try:
            number = float(str(value))
        except ValueError:
            number = math.nan
        if not abs(number) < 1e30:
            raise TcaError(f"{excerpt(value)} is not a number from {self.describe()}")
        return number

    def describe(self) -> str:
        return f"{self.show(self.low)} to {self.show(self.high)}"

    def show(self, value: float) -> str:
        return f"{value:.6g}"

    @property
    def slides(self) -> bool:
        """Whether a slider would tell anything."""
        return self.high < 10**6 and (self.log or self.high <= 10**4)

    def limit(self, value: float) -> Any:
        return float(min(max(value, self.low), self.high))

    def finely(self) -> Self:
        return replace(self, is_fine=True)

    def nudge(self, value: float, clicks: int) -> Any:
        if self.is_fine and (size := abs(value if self.log else self.default) or abs(self.default)):
            power = 10 ** math.floor(math.log10(size) - 2)
            notch = power * max(each for each in (1, 2, 5) if each * power <= size / 99)
            return self.limit(float(f"{value + clicks * notch:.6g}") if abs(value + clicks * notch) > notch / 99 else 0)
        if not self.log:
            step = 10 ** round(math.log10((self.high - self.low) / 100 or 1))
            return self.limit(round(value + clicks * step, 12))
        if value < self._least:
            return self.limit(self._least if clicks > 0 else self.low)
        moved = float(f"{value * 1.1**clicks:.3g}")
        return self.limit(moved if moved >= self._least else self.low)

    @property
    def _least(self) -> float:
        """The smallest value above zero that ratios reach."""
        return self.low if self.low > 0 else float(self.default or self.high / 1000) / 100

    def fraction(self, value: float) -> float:
        """How far along its range `value` lies, for a slider."""
        value = self.limit(value)
        if self.log:
            return math.log(max(value / self._least, 1)) / math.log(self.high / self._least)
        return float(value - self.low) / (self.high - self.low or 1)

    def draw(self, value: float, rng: Random) -> Any:
        if self.random is None:
            return self.mutate(value, rng, 0.15)
        low, high = self.random
        if self.log and low > 0:
            return self._tidy(math.exp(rng.uniform(math.log(low), math.log(high))))
        return self._tidy(rng.uniform(low, high))

    def mutate(self, value: float, rng: Random, strength: float) -> Any:
        return self._tidy(value * (1 + 0.9 * strength * rng.uniform(-1, 1))) if strength else value

    def _tidy(self, value: float) -> Any:
        return self.limit(float(f"{value:.4g}"))


@dataclass(frozen=True)
class Integer(Real):
    def parse(self, value: object) -> int:
        try:
            number = int(str(value).replace(",", ""))
        except ValueError:
            raise TcaError(f"{excerpt(value)} is not a whole number from {self.describe()}") from None
        if not self.low <= number <= self.high:
            raise TcaError(f"{excerpt(value)} is outside {self.describe()}")
        return number

    def restore(self, value: object) -> int:
        return self.parse(value)

    def show(self, value: float) -> str:
        return str(int(value))

    def limit(self, value: float) -> int:
        return round(min(max(value, self.low), self.high))

    def nudge(self, value: float, clicks: int) -> int:
        return self.limit(value + clicks * (max(1, int(value) // 8) if self.log else 1))


@dataclass(frozen=True)
class Coefficient(Real):
    """A number with no natural range. A notch moves the second digit of its default."""

    def describe(self) -> str:
        return "any number" if self.low < 0 else "a number above 0"

    def nudge(self, value: float, clicks: int) -> Any:
        if self.is_fine and self.default:
            return super().nudge(value, clicks)
        notch = 10 ** (math.floor(math.log10(abs(self.default or 0.1))) - 1)
        moved = float(f"{value + clicks * notch:.12g}")
        return (
            0.0 if abs(moved) < notch / 1000 and self.low < 0 else self.limit(moved if moved > self.low else value / 2)
        )


@dataclass(frozen=True)
class Choice(Parameter):
    """One of a few names or numbers."""

    options: Sequence[Any]

    def parse(self, value: object) -> Any:
        by_name = {str(option): option for option in self.options}
        return by_name[match(str(value), by_name, "choice")]

    def may_keep(self, value: object) -> bool:
        return value in self.options

    def describe(self) -> str:
        return ", ".join(map(str, self.options))

    def nudge(self, value: Any, clicks: int) -> Any:
        place = self.options.index(value) if value in self.options else -(clicks > 0)
        return self.options[(place + (1 if clicks > 0 else -1)) % len(self.options)]

    def draw(self, value: Any, rng: Random) -> Any:
        return one_of(self.options, rng)


@dataclass(frozen=True)
class Flag(Parameter):
    def parse(self, value: object) -> bool:
        word = str(value).strip().casefold()
        if word not in ("on", "true", "yes", "1", "off", "false", "no", "0"):
            raise TcaError(f"{excerpt(value)} is neither on nor off")
        return word in ("on", "true", "yes", "1")

    def describe(self) -> str:
        return "on, off"

    def show(self, value: bool) -> str:
        return "on" if value else "off"

    def nudge(self, value: bool, clicks: int) -> bool:
        return not value

    def draw(self, value: bool, rng: Random) -> bool:
        return bool(rng.integers(2))


@dataclass(frozen=True)
class Text(Parameter):
    def parse(self, value: object) -> str:
        if not isinstance(value, str):
            raise TcaError(f"{excerpt(value)} is not text")
        return value.strip()

    def describe(self) -> str:
        return "text"


@dataclass(frozen=True)
class Sides(Text):
    """A width and a height, or nothing."""

    def parse(self, value: object) -> str:
        found = re.fullmatch(r"0*([1-9]\d{0,17})\s*[x×]\s*0*([1-9]\d{0,17})|auto|", super().parse(value).casefold())
        if not found:
            raise TcaError(f"{excerpt(value)} is not {self.describe()}")
        return f"{found[1]}x{found[2]}" if found[1] else ""

    def describe(self) -> str:
        return "a size such as 200x100"

    def show(self, value: str) -> str:
        return value or "auto"


@dataclass(frozen=True)
class TextList(Parameter):
    def parse(self, value: object) -> tuple[str, ...]:
        return tuple(map(Text("").parse, value if isinstance(value, list | tuple) else [value]))

    def describe(self) -> str:
        return "a list of texts"


def defaults(parameters: Parameters) -> dict[str, Any]:
    return {name: parameter.default for name, parameter in parameters.items()}


def parse_all(parameters: Parameters, typed: Settings, stored: bool = False) -> dict[str, Any]:
    """Check names and values that a user typed or, with `stored`, that a file holds."""
    values = {}
    for typed_name, value in typed.items():
        name = match(typed_name, parameters, "parameter")
        with located(name):
            values[name] = parameters[name].restore(value) if stored else parameters[name].parse(value)
    return values
