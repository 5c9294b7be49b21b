"""Has numba compile a function's literals as float32 and int16, where it would use float64 and int64.

Cells are 32-bit floats. One float64 `0.5` in a user's rule would widen all the arithmetic that it touches, and so
halve the number of cells that fit in a vector.
"""

# Some imports are inside functions, so that commands which do not need them start sooner.

from functools import cache
from types import FunctionType
from typing import Any

import numpy as np

from tca.sim.jit.functions import copy_with_helpers

MARK = "narrows_literals"
"""The attribute that marks a function as one whose literals are to be narrowed."""


def with_narrow_literals(function: FunctionType) -> FunctionType:
    """Copy a function and its helpers, and mark the copies for narrowing. The user's own functions are left alone."""
    return copy_with_helpers(function, lambda copy: setattr(copy, MARK, True))


def compiler_options_for(function: FunctionType) -> dict[str, Any]:
    """Return the options that numba needs to narrow a function's literals, or none if it is not marked."""
    return {"pipeline_class": _narrowing_compiler()} if hasattr(function, MARK) else {}


def _narrow(literal: object) -> object:
    if type(literal) is float:
        return np.float32(literal)
    if type(literal) is int and abs(literal) <= np.iinfo(np.int16).max:
        return np.int16(literal)
    return literal


@cache
def _narrowing_compiler() -> type:
    """Make a compiler that narrows literals in numba's own form of the code. Bytecode differs between Pythons."""
    from numba.core import compiler, compiler_machinery, ir, untyped_passes

    @compiler_machinery.register_pass(mutates_CFG=False, analysis_only=False)
    class NarrowLiterals(compiler_machinery.FunctionPass):  # type: ignore[misc]
        _name = "narrow_literals"

        def __init__(self) -> None:  # numba declares this abstract.
            super().__init__()

        def run_pass(self, state: Any) -> bool:
            for block in state.func_ir.blocks.values():
                for assignment in block.find_insts(ir.Assign):
                    if isinstance(assignment.value, ir.Const):
                        assignment.value.value = _narrow(assignment.value.value)
            return True

    class NarrowingCompiler(compiler.CompilerBase):  # type: ignore[misc]
        def define_pipelines(self) -> list[Any]:
            passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
            passes.add_pass_after(NarrowLiterals, untyped_passes.GenericRewrites)
            passes.finalize()
            return [passes]

    return NarrowingCompiler
