"""Runs the benchmarks that are named, or all of them."""

import importlib
import os
import pkgutil
import platform
import subprocess
import sys
import tempfile

import benchmarks

with tempfile.TemporaryDirectory() as home:
    os.environ |= {f"XDG_{name}_HOME": home for name in ("CONFIG", "STATE", "DATA")}
    found = [module.name for module in pkgutil.iter_modules(benchmarks.__path__) if module.name.startswith("bench_")]
    names = sys.argv[1:] or [name.removeprefix("bench_") for name in found]
    if len(names) == 1:
        module = importlib.import_module(f"benchmarks.bench_{names[0]}")
        print(f"## {module.__doc__} ({platform.machine()}, {os.cpu_count()} cores)", flush=True)
        module.main()
    for name in names if len(names) > 1 else ():  # Each in its own process, so that none inherits another's memory.
        subprocess.run([sys.executable, "-m", "benchmarks", name], check=True)
