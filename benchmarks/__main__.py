"""Runs the benchmarks that are named, or all of them."""

import importlib
import os
import pkgutil
import platform
import sys
import tempfile

import benchmarks

with tempfile.TemporaryDirectory() as home:
    os.environ |= {f"XDG_{name}_HOME": home for name in ("CONFIG", "STATE", "DATA")}
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    found = [module.name for module in pkgutil.iter_modules(benchmarks.__path__) if module.name.startswith("bench_")]
    for name in [f"bench_{name}" for name in sys.argv[1:]] or found:
        module = importlib.import_module(f"benchmarks.{name}")
        print(f"\n## {module.__doc__}", flush=True)
        module.main()
