import os
import sys
from importlib import import_module

BENCHMARKS = ("bootstrap", "sections", "mixed", "mixed_designs", "clicks", "whole_command")

# One thread each, for us and for the R that we start. It must be set before NumPy loads.
os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
for name in sys.argv[1:] or BENCHMARKS:
    print(f"\n## {name}\n", flush=True)
    import_module(f"benchmarks.{name}").main()
