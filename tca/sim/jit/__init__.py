"""Makes machine code, and decides how many threads run it.

There are two ways to make it. A *kernel* is a Python function that numba compiles, and that is kept on disk
(`kernels.py`). That suits code that is the same for every rule, and rules that users write in Python. Code that tca
writes for one rule must be ready in milliseconds, so it goes straight to LLVM (`assembly.py`). So does the step loop of
continuous worlds, so that formulas run without numba.
"""
