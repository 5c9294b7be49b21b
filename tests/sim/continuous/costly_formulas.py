"""Makes formulas and Ready files that are as costly as their length allows, and tries them."""

import random
import resource
import signal
import sys
import time
from pathlib import Path

import tca
from tca.errors import TcaError
from tca.sim.continuous.formulas.functions import FUNCTIONS
from tests.formats.test_ready import NOISE, vti
from tests.outside import ROOT

FAULTS = ROOT / "tests" / "faults"
MAX_SECONDS = 10
"""Of processor time for one case. This catches a runaway, and is far from the two seconds that are promised."""
MAX_MEGABYTES = 500


def joined(term, count, sign="+"):
    return sign.join(term.replace("@", str(number + 1)) for number in range(count))


def worst_formulas():
    yield (FAULTS / "slow-compile.rule").read_text()
    terms = ["u^@.5", "exp(-u*@)", "sin(1e9*u+@)", "1e18*(u+@)%1e-37", "1e18*(x+y+@)%1e-300", "u*@//3", "random()"]
    terms += ["normal()", "disc(u,@)", "rings(u,1@00)", "hard_ring(u,0,1@00)", "u.n16*@", "blur(u*@)", "sin(time*@)*u"]
    terms += ["sin(x+y+@)^(x+y)", "(x+y+@)*1e-320*y", "1e18*(x+y+@)//1e-60"]
    for term in terms:
        for count in (2, 8, 40, 100, 300, 900, 1900):
            yield f"next u = {joined(term, count)}"
            yield f"u' = 0; start u = {joined(term, count)}"
    for count in (40, 900):
        yield f"u' = 0; {joined('start u = clouds(@)', count, ';')}"
        yield f"u' = 0; {joined('start u = disc(u,1@)', count, ';')}"
        yield f"u' = 0; p = blur(blur(sin(u))); {joined('start u = p', count, ';')}"
    yield joined("u@' = 0;", 32, "") + f"limit {joined('u@', 32, ',')} = {joined('x', 9000)}"
    yield "u' = p0;p0=u;" + ";".join(f"q{n + 1}=q{n}.e.w*q{n}" for n in range(900)) + ";q0=u"
    yield "u' = q900;" + ";".join(f"q{n + 1}=coast(q{n})" for n in range(900)) + ";q0=u"
    yield "u' = q900;" + ";".join(f"q{n + 1}=q{n}+diversity(0)" for n in range(900))[:19_000] + ";1D;q0=u"
    yield f"u' = {joined('k', 9000, '*')}*u; k = 1"
    yield f"u' = u{'*k' * 9000}; k = 1"
    yield f"u' = hard_ring(u,0,3){'*k' * 9000}; k = 1"
    yield f"u' = {joined('u', 9000, '<')}"
    yield "u' = q900*u;" + ";".join(f"q{n + 1}=sin(q{n})*u^k" for n in range(900)) + ";q0=time;k=64"


def worst_files():
    yield vti("delta_a = laplacian_a/9;")
    yield vti(f"a = {joined('a', 49_000)};")
    yield vti(f"for (int i = 0; i < 2000; i++) a = {joined('a', 9000)};")
    yield vti(f"for (int i = 0; i < 2000; i++) if (1) a = 1; else {{ {'a;' * 40_000} }}")
    yield vti(f"int {joined('i@', 14_000, ',')};")
    yield vti(f"float {joined('i@', 900, ',')}; for (int i = 0; i < 1600; i++) if (a > i) a = 1;")
    yield vti("for (int i = 0; i < 2000; i++) { b[i] = a; if (a > i) a = 1; }")
    yield vti(f"for (int i = 0; i < 2000; i++) b = {'round(' * 9}a{')' * 9};")
    yield vti("for (int i = 0; i < 400; i++) a = pow(a, gaussian_a);")
    yield vti("/*" * 49_000)
    yield vti(start=NOISE.replace("<everywhere/>", "<everywhere/>" * 90_000))
    yield vti(start=NOISE.replace("<everywhere/>", "<everywhere/>" * 4000).replace("white", "perlin"))
    yield vti(cells='<DataArray format="appended" type="Float32" offset="0" NumberOfComponents="0"/>' * 9000, start="")
    yield vti(more=f"{'<b>' * 90_000}{'</b>' * 90_000}")


def formulas(count):
    rng = random.Random(0)
    calls = [each for each in FUNCTIONS.values() if "ring" not in each.name and each.name != "disc"]

    def expression(names, depth):
        if not depth:
            return rng.choice([*names[-2:], *names, "x", "y", "time", "k", "1e9", "0.3", "disc(u, 9)"])
        inner = expression(names, depth - 1)
        others = [expression(names, rng.randrange(min(depth, 2))) for _ in range(rng.choice([1, 1, 2, 40]))]
        if rng.random() < 0.5:
            return f"({rng.choice(['+', '*', '^', '%', '//', '<', ' or ']).join([inner, *others])})"
        call = rng.choice([*calls, *[FUNCTIONS["blur"]] * 9])
        return f"{call.name}({', '.join([inner, *others, inner, inner][: call.argument_counts[0]])})"

    for _ in range(count):
        names, lines = ["u"], ["k = 1.5"]
        for number in range(rng.choice([1, 2, 4, 30])):
            lines.append(f"p{number} = {expression(names, rng.randint(1, 3))}")
            names.append(f"p{number}")
        lines.append(rng.choice(["next u = tanh({0})", "u' = 0; start u = {0} > 0"]).format(names[-1]))
        yield ";".join(lines)


def files(count):
    rng = random.Random(0)

    def expression(depth):
        if not depth:
            return rng.choice(["a", "b", "i", "c[i]", "2.5f", "laplacian_a", "gaussian_a", "sobelN_a"])
        form = rng.choice(["round({0})", "fmod({0}, {1})", "pow({0}, {1})", "({0} > 1 ? {1} : {0})", "{0} + {1}"])
        return form.format(expression(depth - 1), expression(rng.randrange(min(depth, 3))))

    def statement(depth):
        if not depth:
            return f"{rng.choice(['a', 'b', 'c[i]'])} = tanh({expression(rng.randrange(6))});"
        head = rng.choice([f"for (int i = 0; i < {rng.choice([2, 30, 900])}; i++)", "if (a > b)", "if (i > 5)"])
        return f"{head} {{ c[i] = a; {' '.join(statement(depth - 1) for _ in range(rng.choice([1, 1, 3])))} }}"

    for _ in range(count):
        yield vti(f"int i = 0; float b = a; c[0] = a; {statement(rng.randrange(4))}", extent="0 199 0 99 0 0")


def first_step(case):
    """Whether a formula or a file runs or is refused, and the seconds of processor time that it took to tell."""
    started = time.process_time()
    try:
        (tca.open if case.endswith(".vti") else tca.create)(case).step()
    except TcaError:
        return "refused", time.process_time() - started
    return "runs", time.process_time() - started


def megabytes():
    """The most that this process has held. On Linux, `getrusage` would count what its parent held too."""
    if sys.platform == "linux":
        return int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) / 2**10
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20


def try_under_caps(cases):
    for case in cases:
        print(case[:100], flush=True)
        signal.setitimer(signal.ITIMER_PROF, MAX_SECONDS)  # Its signal ends the process, even in the compiler.
        print(first_step(case)[0])
        assert megabytes() < MAX_MEGABYTES
