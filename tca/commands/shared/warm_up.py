"""Hides or explains the wait for the compiler on a new install.

Run as a program, this module compiles the kernels that the lab will want into the cache.

A *kernel* is a function that numba compiles on its first call. The *encoder* turns pictures into text for the terminal.
"""

import os
import subprocess
import sys

from tca.sim.jit.kernels import Kernel


def never_wait_for_the_encoder() -> None:
    """Let the lab draw without waiting for the compiler, and fill an empty cache from a process of its own.

    The encoder's kernel is the first that is needed, so if that is not in the cache, none is.
    """

    def warm_up(module: str) -> None:
        if module.startswith("tca.terminal."):
            Kernel.on_compiling = None
            quiet = subprocess.DEVNULL
            subprocess.Popen(
                [sys.executable, "-P", "-m", __name__], stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True
            )

    Kernel.may_be_interpreted = True
    Kernel.on_compiling = warm_up


def say_when_compiling() -> None:
    """Arrange for a note on the terminal, the first time that a kernel has to be compiled."""

    def say(module: str) -> None:
        Kernel.on_compiling = None
        print("\r\x1b[Ktca: compiling, which takes a few seconds, and is needed only once", file=sys.stderr)

    Kernel.on_compiling = say if sys.stderr.isatty() else None


def _compile_usual_kernels() -> None:
    """Use each common kind of rule, a 3D view, HashLife and `identify` once, at the lowest priority."""
    import tca

    os.nice(19)
    for rule in ("life", "rule-30", "langtons-ant", "bosco"):
        tca.create(rule).step(30)
    tca.create("gray-scott", view="sheet").to_image()
    tca.open("gosper-gun").step(2**24)
    tca.identify(tca.open("acorn"))


if __name__ == "__main__":
    _compile_usual_kernels()
