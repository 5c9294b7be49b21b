"""Each continuous rule's formula, stated plainly in float64 numpy, with none of tca's code."""

from types import SimpleNamespace

import numpy as np

FORMULAS = {}


def formula(name):
    return lambda function: FORMULAS.setdefault(name, function)


class Variable:
    def __init__(self, present, past, wraps):
        self.c, self.past = present.astype(float), past.astype(float)
        height, width = present.shape
        padded = np.pad(self.c, 2, "wrap" if wraps else "edge")
        offsets = {"n": (-1, 0), "s": (1, 0), "w": (0, -1), "e": (0, 1), "ww": (0, -2), "ee": (0, 2)}
        offsets |= {"ne": (-1, 1), "nw": (-1, -1), "se": (1, 1), "sw": (1, -1)}
        for name, (y, x) in offsets.items():
            setattr(self, name, padded[2 + y : 2 + y + height, 2 + x : 2 + x + width])
        self.sides = self.n + self.s + self.w + self.e
        self.corners = self.ne + self.nw + self.se + self.sw
        self.delta = self.w - 2 * self.c + self.e
        self.del5 = self.sides - 4 * self.c
        self.del9 = self.sides + 0.75 * self.corners - 7 * self.c
        self.coast = 2 * self.c - self.past

    def along(self, power):
        return (self.e - self.c) ** power - (self.c - self.w) ** power

    def across(self, power):
        return self.along(power) + (self.n - self.c) ** power - (self.c - self.s) ** power


def step(name, present, past, values, time, diversity, border):
    """The next level, indexed [variable, y, x]."""
    edge, is_plane = values["edge"], present.shape[1] > 1
    rim = np.ones(present.shape[1:], bool)
    rim[slice(1, -1) if is_plane else slice(None), border:-border] = False
    present = present.copy()
    if edge == "zero":
        present[0][rim] = 0
    p = SimpleNamespace(**values, time=time, diversity=diversity, M=values["max_intensity"])
    p.V = values.get("max_velocity")
    if "dx" in values:
        dx = p.dx_ratio * p.dt if p.stable_dx else p.dx
        p.lam, p.kappa = (p.dt / dx) ** 2, p.dt / dx**2
    variables = [Variable(now, before, edge == "wrap") for now, before in zip(present, past, strict=True)]
    new = np.array(FORMULAS[name](p, *variables), float).reshape(present.shape)
    if edge in ("zero", "fixed"):
        new[:, rim] = present[:, rim]
    if edge == "absorb":
        y, x = map(np.arange, rim.shape)
        if is_plane:
            y[0], y[-1] = 1, y[-2]
        x[:border] += 1
        x[-border:] -= 1
        new[:, rim] = present[:, y][:, :, x][:, rim]
    return new


def clip(x, limit):
    return np.clip(x, -limit, limit)


def wrapped(x, m):
    return np.select([x > 2 * m, x > m, x < -2 * m, x < -m], [-m, x - 2 * m, m, x + 2 * m], x)


FORMULAS |= {
    "heat": lambda p, u: u.c + p.rate * ((u.w + u.e) / 2 - u.c),
    "wave": lambda p, u: clip(u.coast + p.lam * u.delta, p.M),
    "wrapping-wave": lambda p, u: wrapped(u.coast + p.lam * u.delta, p.M),
    "quadratic-wave": lambda p, u: clip(u.coast + p.lam * (u.delta + p.nonlinearity * u.along(2)), p.M),
    "cubic-wave": lambda p, u: clip(u.coast + p.lam * (1 + p.nonlinearity * (u.e - u.w) ** 2) * u.delta, p.M),
    "general-cubic-wave": lambda p, u: clip(
        u.coast + p.lam * (u.delta + p.quadratic * u.along(2) + p.cubic * u.along(3)), p.M
    ),
    "wave-2d": lambda p, u: clip(u.coast + p.lam * u.del5 / 4, p.M),
    "quadratic-wave-2d": lambda p, u: clip(u.coast + p.lam * (u.del5 / 4 + p.nonlinearity * u.across(2)), p.M),
    "cubic-wave-2d": lambda p, u: clip(u.coast + p.lam * (u.del5 / 4 + p.nonlinearity * u.across(3)), p.M),
    "driven-heat-2d": lambda p, u: wrapped((p.kappa * u.sides + u.c) / (4 * p.kappa + 1) + p.dt * p.increment, p.M),
    "analog-life": lambda p, u: np.where(u.c == 0, u.sides + u.corners == 3, abs(u.sides + u.corners - 2.5) <= 0.5),
    "sandpile": lambda p, u: np.clip(np.trunc(u.c) - 4 * (u.c >= 4) + sum(v >= 4 for v in (u.n, u.e, u.s, u.w)), 0, 7),
}


@formula("heat-2d")
def _(p, u):
    around = {0: u.sides / 4, 1: (u.sides + u.corners) / 8, 0.75: u.sides / 7 + 0.75 / 7 * u.corners}
    return wrapped(u.c + p.rate * (around[p.corner_weight] - u.c) + p.increment, p.M)


@formula("driven-heat")
def _(p, u, v):
    x = (u.c + p.kappa * (u.w + u.e)) / (1 + 2 * p.kappa) + p.increment * p.dt
    return wrapped(x, p.M), clip((x - u.c) / p.dt, p.V)


@formula("big-nabe-heat")
def _(p, u):
    x = (u.ww + u.w + u.c + u.e + u.ee) / 5 + p.increment
    return np.where(x > p.M, x - 2 * p.M, x)


@formula("big-nabe-wave")
def _(p, u, v):
    g = p.kappa * (16 * (u.w + u.e) - 30 * u.c - u.ww - u.ee) / 12
    new = wrapped(u.c + p.dt * clip(v.c + g, p.V) + p.dt * g / 2, p.M)
    return new, (new - u.c) / p.dt


@formula("boiling-wave")
def _(p, u, v, m):
    def moved(left, centre, right, velocity, multiplier):
        squares = (right - centre) ** 2 - (centre - left) ** 2
        g = p.kappa * (left - 2 * centre + right + multiplier * p.nonlinearity * squares)
        return centre + p.dt * clip(velocity + g, p.V) + p.dt * g / 2, velocity + g

    x, w = moved(u.w, u.c, u.e, v.c, m.c)
    right_x, right_w = moved(u.c, u.e, u.ee, v.e, m.e)
    calmed = (abs(x) > p.M) | (abs(right_x) > p.M) | (abs(right_w) > p.V)
    return clip(x, p.M), np.where(abs(x) > p.M, 0, clip(w, p.V)), np.where(calmed, 0, np.clip(1.01 * m.c, 0.001, 1))


def drive(p):
    return p.amplitude * np.cos(p.phase + p.frequency * p.time)


def line_of_oscillators(stretch, coupled, diverse):
    def update(p, u, v):
        friction, spring, mass = p.diversity if diverse else (1, 1, 1)
        w = v.c + p.dt / (p.mass * mass) * (drive(p) - p.friction * friction * v.c - p.spring * spring * stretch(u.c))
        w += p.kappa * u.delta if coupled else 0
        return clip(u.c + p.dt * w, p.M), clip(w, p.V)

    return update


def sheet_of_oscillators(stretch, coupled):
    def update(p, u):
        force = drive(p) - p.friction * (u.c - u.past) / p.dt - p.spring * stretch(u.c, p)
        return clip(u.coast + p.dt**2 / p.mass * force + (p.lam * (u.sides / 4 - u.c) if coupled else 0), p.M)

    return update


FORMULAS |= {
    "oscillators": line_of_oscillators(np.positive, False, False),
    "diverse-oscillators": line_of_oscillators(np.positive, False, True),
    "wave-oscillators": line_of_oscillators(np.positive, True, False),
    "diverse-wave-oscillators": line_of_oscillators(np.positive, True, True),
    "chaotic-oscillators": line_of_oscillators(np.sin, False, False),
    "chaotic-wave-oscillators": line_of_oscillators(np.sin, True, False),
    "oscillators-2d": sheet_of_oscillators(lambda u, p: u, False),
    "wave-oscillators-2d": sheet_of_oscillators(lambda u, p: u, True),
    "chaotic-oscillators-2d": sheet_of_oscillators(lambda u, p: np.sin(u), False),
    "chaotic-wave-oscillators-2d": sheet_of_oscillators(lambda u, p: np.sin(u / p.radian), True),
}


@formula("boiling-wave-2d")
def _(p, u, m):
    waved = u.coast + p.wave * (u.del9 / 7 + m.c * p.nonlinearity * u.across(3))
    x = np.where(m.c <= p.threshold, u.c + u.del9 / 8, waved)
    return clip(x, p.M), np.where(abs(x) > p.M, p.floor, np.clip(p.growth * m.c, p.floor, 1))


@formula("homeostatic-wave-2d")
def _(p, u, m):
    clamped = np.abs([u.c, u.n, u.e, u.s, u.w]).max(axis=0) >= p.M
    multiplier = np.where(clamped, p.floor, m.c)
    waved = u.coast + p.lam * (u.sides / 4 - u.c + multiplier * p.nonlinearity * u.across(3))
    x = np.where(multiplier >= p.threshold, waved, (u.c + u.sides + u.corners) / 9)
    return clip(x, p.M), np.clip(p.growth * multiplier, p.floor, 1)


def reactions(p, a, b, growth):
    return p.density * (p.a_base + growth) - p.a_decay * a, p.b_base + p.density * a**2 - p.b_decay * b


def diffusing(p, a, b, growth, stencil):
    f_a, f_b = reactions(p, a.c, b.c, growth)
    new = a.c + p.a_diffusion * getattr(a, stencil) + f_a, b.c + p.b_diffusion * getattr(b, stencil) + f_b
    return np.clip(new, 0, p.M)


def signed_reactions(p, a, b):
    return reactions(p, a.c, b.c, a.c**2 / np.where(abs(b.c) < p.min_b, np.where(b.c < 0, -p.min_b, p.min_b), b.c))


FORMULAS |= {
    "meinhardt-shell": lambda p, a, b: diffusing(p, a, b, a.c**2 / np.maximum(b.c, p.min_b), "delta"),
    "activator-inhibitor": lambda p, a, b: diffusing(p, a, b, a.c**2 / np.maximum(b.c, p.min_b), f"del{p.stencil}"),
    "activator-inhibitor-saturation": lambda p, a, b: diffusing(
        p, a, b, a.c**2 / ((b.c + p.min_b) * (1 + p.saturation * a.c**2)), f"del{p.stencil}"
    ),
    "activator-wave": lambda p, a, b: clip(
        np.add([a.coast + p.lam * a.del5 / 4, b.c + p.b_diffusion * b.del5], signed_reactions(p, a, b)), p.M
    ),
    "activator-inhibitor-wave": lambda p, a, b: clip(
        np.add([a.coast + p.lam * a.del5 / 4, b.coast + p.lam * b.del5 / 4], signed_reactions(p, a, b)), p.M
    ),
}


@formula("activator-inhibitor-min")
def _(p, a, b):
    raised = np.maximum(b.c, p.min_b)
    f_a, f_b = reactions(p, a.c, raised, a.c**2 / raised)
    spread = b.sides + 0.75 * b.corners - 7 * raised
    return np.clip(a.c + p.a_diffusion * a.del9 + f_a, 0, p.M), np.clip(
        raised + p.b_diffusion * spread + f_b, p.min_b, p.M
    )


def linear_reactions(p, a, b):
    return p.dt * np.array(
        [p.diversity[0] * p.a_production - b.c - a.c * p.a_decay, p.b_production - a.c - b.c * p.b_decay]
    )


@formula("reaction-diffusion")
def _(p, a, b):
    spread = [(rate * u.w + u.c + rate * u.e) / (1 + 2 * rate) for u, rate in ((a, p.a_diffusion), (b, p.b_diffusion))]
    new_a, new_b = spread + linear_reactions(p, a, b)
    return np.clip(new_a, 0, p.M), np.clip(new_b, 0, p.max_inhibitor)


@formula("reaction-wave")
def _(p, a, b):
    new_a, new_b = [u.coast + p.lam * u.delta for u in (a, b)] + linear_reactions(p, a, b)
    return clip(new_a, p.M), clip(new_b, p.max_inhibitor)


@formula("pair")
def _(p, a, b):
    layers = ((a, p.a_level, p.a_feedback), (b, p.b_level, p.b_feedback))
    return [clip(u.c + p.dt * p.lam * (u.sides + np.where(u.c < level, k, -k) * u.c), p.M) for u, level, k in layers]


def hodgepodge(p, u, sick):
    total = u.sides + u.corners
    healthy = np.select([total < p.stimulus_1, total < p.stimulus_2], [0, 2], 3)
    return np.select([u.c <= p.bottom, u.c < p.M], [healthy, np.clip(sick + p.increment, 0, p.M)], 0)


FORMULAS["hodge"] = lambda p, u: hodgepodge(p, u, (u.sides + u.corners) / 8)
FORMULAS["hodge-wave"] = lambda p, u: hodgepodge(p, u, u.coast + p.lam * (u.sides / 4 - u.c))


@formula("winfree")
def _(p, a, b):
    mean_a, mean_b = a.c + p.a_diffusion * a.del9 / 7, b.c + p.b_diffusion * b.del9 / 7
    fired = mean_a >= p.threshold
    return clip(mean_a + p.threshold * (fired - mean_a - mean_b), p.M), clip(mean_b + p.gain * mean_a, p.M)
