"""Short formulas to begin from. A comment on the first line describes each."""

STARTERS = {
    "Wave": """# Ripples from a drop in a pond.
u'' = speed^2*laplace(u) - friction*(u - u.past)

speed = 0.30  # In cells a step. Above 0.8 it blows up
friction = 0.001  # How fast the waves fade
start u = bell(hypot(column - width/2, row - height/2), 0, 4)""",
    "Heat": """# Noise that spreads into smooth clouds.
u' = rate*laplace(u)

rate = 0.05  # How fast it spreads. Above 0.37 it blows up
start u = random()""",
    "Reaction": """# u feeds itself and its enemy v, and spirals form.
u' = Du*laplace(u) + u - u^3 - v
v' = slowness*(u - decay*v)

Du = 1.0  # How fast u spreads
slowness = 0.10  # How fast v follows u
decay = 0.50  # How fast v fades
dt = 0.10
start u = sin(4*pi*x)
start v = 0.5*sin(2*pi*y)""",
    "String": """# One row of cells. Time runs down the screen.
1D
u'' = speed^2*laplace(u)

speed = 0.80  # In cells a step. Above 1 it blows up
start u = bell(x, 0.3, 0.03)""",
    "Life": """# Conway's Life, to bend as you like.
next u = around == 3 or u == 1 and around == 2
around = sides(u) + corners(u)

start u = random() < 0.3""",
}
