"""The equations of pattern formation that people look for by name.

docs/formulas.md explains the language of the formulas, and docs/functions.md their functions. The keywords of
`built_in`, such as `look` and `lively`, are explained where it is defined.
"""

from tca.sim.continuous.formulas.built_in import built_in
from tca.sim.recipe import FIT_ALL

brusselator = built_in(
    "brusselator",
    """
    # Prigogine and Lefever's chemical reaction, in which Turing's stripes and spots form.
    activator' = activator_spread*laplace(activator) + supply - (turnover + 1)*activator + made
    inhibitor' = inhibitor_spread*laplace(inhibitor) + turnover*activator - made
    made = activator^2*inhibitor

    supply = 4.5  # The supply of activator
    turnover = 8.2  # How fast it turns into inhibitor. Patterns form above 6.7
    activator_spread = 2.0  # How fast the activator spreads
    inhibitor_spread = 16.0  # How fast the inhibitor spreads
    dt = 0.005
    dx = 0.6
    start activator = supply + 0.3*normal()
    start inhibitor = 1.8
    """,
    lively=False,
    look={"palette": "savanna", "pace": 400, "head_start": 800, "detail": 2},
)


oregonator = built_in(
    "oregonator",
    """
    # The chemistry of the Belousov-Zhabotinsky reaction, with its thin spiral waves.
    bromous' = laplace(bromous) + 1/fast*(bromous - bromous^2 - bromide*catalyst*(bromous - least)/(bromous + least))
    catalyst' = spread*laplace(catalyst) + bromous - catalyst
    limit bromous = least, 1

    fast = 0.05  # The time that the acid takes, beside the catalyst's 1
    bromide = 1.4  # How much bromide the catalyst frees
    least = 0.002  # The least acid
    spread = 0.6  # How fast the catalyst spreads
    dt = 0.002
    dx = 0.5
    start bromous = 0.8*(clouds(30) > 0.6)
    start catalyst = clamp(0.1 + 0.1*clouds(30), 0, 0.3)
    """,
    lively=False,
    look={"palette": "ember", "quantity": "catalyst", "pace": 800, "head_start": 4000, "detail": 2},
)


fitzhugh_nagumo = built_in(
    "fitzhugh-nagumo",
    """
    # A sheet of nerve or heart muscle, whose pulses curl into spirals.
    voltage' = laplace(voltage) + voltage - 1/3*voltage^3 - recovery
    recovery' = slowness*(voltage + threshold - fading*recovery)

    slowness = 0.09  # How fast a cell recovers
    threshold = 0.55  # The higher, the harder a cell is to excite
    fading = 0.5  # How fast recovery fades
    dt = 0.1
    dx = 1.3
    start voltage = 1.5*clouds(30)
    start recovery = 0.5*clouds(30)
    """,
    lively=False,
    look={"palette": "neon", "pace": 150, "head_start": 2400, "detail": 2, "quantity": "recovery"},
)


ginzburg_landau = built_in(
    "ginzburg-landau",
    """
    # The complex Ginzburg-Landau equation: any medium that has just begun to oscillate.
    real' = real + laplace(real) - dispersion*laplace(imaginary) - size*(real - twist*imaginary)
    imaginary' = imaginary + laplace(imaginary) + dispersion*laplace(real) - size*(imaginary + twist*real)
    size = real^2 + imaginary^2

    dispersion = -0.3  # How the frequency depends on the wavelength
    twist = 0.9  # How it depends on the amplitude. Past -1/dispersion the waves turn turbulent
    dt = 0.04
    dx = 0.9
    start real = 0.5*clouds(24)
    start imaginary = 0.5*clouds(24)
    """,
    lively=False,
    look={"palette": "dusk", "pace": 90, "head_start": 2500, "detail": 2},
)


swift_hohenberg = built_in(
    "swift-hohenberg",
    """
    # Rolls of convection in a heated pan, or the ridges of a fingerprint.
    u' = (drive - 1)*u - 2*laplace(u) - bilaplace(u) + asymmetry*u^2 - u^3

    drive = 0.3  # How hard it is driven
    asymmetry = 0.0  # At about 1, the stripes break into hexagons
    dt = 0.008
    dx = 0.62
    start u = 0.2*normal()
    """,
    lively=False,
    look={"palette": "glacier", "pace": 1000, "head_start": 2000, "detail": 1.5},
)


cahn_hilliard = built_in(
    "cahn-hilliard",
    """
    # Oil and water that were shaken together, and now separate.
    oil' = laplace(oil^3 - oil - tension*laplace(oil))

    tension = 1.0  # The square of the width of a boundary
    share = 0.0  # Toward 0.4, one liquid forms drops in the other
    dt = 0.03
    start oil = share + 0.1*normal()
    """,
    lively=False,
    look={"palette": "sunset", "pace": 1000, "head_start": 1500, "detail": 1.5},
)


kuramoto_sivashinsky = built_in(
    "kuramoto-sivashinsky",
    """
    # The wrinkles of a flame's front, which are born, drift and merge for ever.
    1D
    u' = -ddx(u^2)/2 - instability*laplace(u) - bilaplace(u)

    instability = 1.0  # How fast long wrinkles grow
    dt = 0.008
    dx = 0.6
    start u = 0.5*clouds(6)
    """,
    steps_per_row=70,
    lively=False,
    look={"palette": "tide", "view": "scroll", "pace": 1400, "head_start": 12_000, "detail": 2},
)


korteweg_de_vries = built_in(
    "korteweg-de-vries",
    """
    # Solitons in a canal. The taller is the faster, and they pass through each other unharmed.
    1D
    next u = u.past - 2*dt*(2*(u + sides(u))*ddx(u) + ddx(laplace(u)))  # Zabusky and Kruskal's leapfrog

    fast = 1.6  # The speed of one soliton, and twice its height
    middling = 0.8  # Of the second
    slow = 0.3  # Of the third
    dt = 0.002
    dx = 0.3
    start u = fast/2/cosh(min(sqrt(fast)/2*dx*abs(column - 0.15*width), 30))^2
    start u = u + middling/2/cosh(min(sqrt(middling)/2*dx*abs(column - 0.4*width), 30))^2
    start u = u + slow/2/cosh(min(sqrt(slow)/2*dx*abs(column - 0.68*width), 30))^2
    """,
    steps_per_row=200,
    lively=False,
    look={"palette": "lagoon", "pace": 3000, "head_start": 16_000, "detail": FIT_ALL},
)


double_slit = built_in(
    "double-slit",
    """
    # Schrödinger's equation: a particle's wave goes through two slits, and interferes with itself.
    next real = moved
    next imaginary = open*(imaginary + dt*(laplace(moved)/2 + source*sin(energy*time)))
    next amplitude = hypot(real, imaginary)*(3 if x > 0.3 else 1)  # Three times as bright past the wall
    moved = open*(real + dt*(source*cos(energy*time) - laplace(imaginary)/2))
    source = strength*bell(column, 0.15*width, 1)*(1.3 - cos(time/24))
    wall = abs(column - 0.3*width) < 1.5 and abs(abs(row - height/2) - gap/2) > slit/2
    open = 0 if wall else 1 - soaking*(max(0, 0.12 - x, x - 0.88)^2 + max(0, 0.12 - y, y - 0.88)^2)

    energy = -0.35  # Minus half the square of the wave number
    gap = 24  # Between the slits
    slit = 5  # The width of each
    strength = 0.15  # Of the source
    soaking = 5.0  # How well the sides absorb the wave
    dt = 0.25
    start real = 0
    """,
    lively=False,
    look={"palette": "aurora", "quantity": "amplitude", "pace": 150, "head_start": 700, "detail": FIT_ALL},
)


predator_prey = built_in(
    "predator-prey",
    """
    # Plankton and the animals that graze on it, chasing each other across a sea.
    prey' = laplace(prey) + prey*(1 - prey) - eaten
    predators' = laplace(predators) + gain*eaten - death*predators
    eaten = prey*predators/(prey + fullness)
    limit prey, predators = 0, 10

    gain = 2.0  # The predators that a meal breeds
    death = 0.6  # How fast they die
    fullness = 0.4  # The prey at which a predator eats at half its most
    dt = 0.1
    dx = 2.2
    start prey = max(0.01, 0.17 + 0.12*clouds(16))
    start predators = max(0.01, 0.47 + 0.25*clouds(16))
    """,
    lively=False,
    look={"palette": "moss", "pace": 150, "head_start": 2000, "detail": 2},
)


dendrite = built_in(
    "dendrite",
    """
    # Kobayashi's crystal, which branches as it freezes into a supercooled liquid.
    solid' = freezing
    temperature' = laplace(temperature) + latent*freezing
    next twist = -edge_width^2*anisotropy*arms*sin(angle)*(1 + anisotropy*cos(angle))
    next square = (edge_width*(1 + anisotropy*cos(angle)))^2
    angle = round(arms)*atan2(ddy(solid), ddx(solid))
    bending = square*laplace(solid) + ddx(solid)*(ddx(square) + ddy(twist)) + ddy(solid)*(ddy(square) - ddx(twist))
    drive = solid - 0.5 + 0.9/pi*atan(10*(1 - temperature)) + noise*(random() - 0.5)
    freezing = 1/0.0003*(bending + solid*(1 - solid)*drive)

    latent = 1.8  # The heat that freezing gives off. The more, the thinner the branches
    arms = 6  # Of the crystal
    anisotropy = 0.04  # How much the arms are favoured
    noise = 0.02  # It starts the side branches
    edge_width = 0.01  # Of the boundary
    dt = 0.0001
    dx = 0.03
    start solid = hypot(column - width/2, row - height/2) < 3
    """,
    lively=False,
    look={"palette": "glacier", "pace": 200, "head_start": 500, "detail": FIT_ALL, "reset_steps": "3000"},
)
