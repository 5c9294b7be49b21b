"""On a new install, compiles the kernels that the lab will want into the cache, in a process of its own."""

import os
import subprocess
import sys

from tca.sim.jit.kernels import Kernel


def never_wait_for_the_encoder() -> None:
    """The encoder's kernel is the first that is needed, so if that is not in the cache, none is."""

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
    def say(module: str) -> None:
        Kernel.on_compiling = None
        print("\r\x1b[Ktca: compiling, which takes a few seconds, and is needed only once", file=sys.stderr)

    Kernel.on_compiling = say if sys.stderr.isatty() else None


if __name__ == "__main__":
    import tca

    os.nice(19)
    for rule in ("life", "rule-30", "langtons-ant", "bosco"):
        tca.create(rule).step(30)
    tca.create("gray-scott", view="sheet").to_image()
    tca.open("gosper-gun").step(2**24)
    tca.identify(tca.open("acorn"))
