"""Prints Devito's nanoseconds a cell for Gray-Scott on one core. It does less than tca: no torus, and no limits."""

import sys
import time

from devito import Eq, Grid, Operator, TimeFunction, configuration

configuration["log-level"] = "ERROR"
width, height = map(int, sys.argv[1:])
grid = Grid(shape=(height, width))
u, v = (TimeFunction(name=name, grid=grid, space_order=1) for name in "uv")
(y, x), t = grid.dimensions, grid.stepping_dim


def laplace(f):
    sides = f[t, y - 1, x] + f[t, y + 1, x] + f[t, y, x - 1] + f[t, y, x + 1]
    corners = f[t, y - 1, x - 1] + f[t, y - 1, x + 1] + f[t, y + 1, x - 1] + f[t, y + 1, x + 1]
    return (4 * sides + corners - 20 * f) / 6.0


u.data[:], v.data[:] = 0.5, 0.25
operator = Operator(
    [
        Eq(u.forward, u + 0.21 * laplace(u) - u * v * v + 0.029 * (1 - u)),
        Eq(v.forward, v + 0.105 * laplace(v) + u * v * v - 0.086 * v),
    ]
)
steps, timings = 2 * 10**8 // (width * height), []
for _ in range(4):
    started = time.perf_counter()
    operator.apply(time_M=steps - 1)
    timings.append(time.perf_counter() - started)
print(min(timings) / steps / width / height * 1e9)
