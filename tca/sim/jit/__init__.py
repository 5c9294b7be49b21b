"""Makes machine code, and decides how many threads run it.

There are two ways to make it. Code that is the same for every rule is a *kernel*: a Python function that numba
compiles, and that is kept on disk (`kernels.py`). Code that is written for one rule must be ready in milliseconds,
so it goes straight to LLVM (`assembly.py`).
"""
