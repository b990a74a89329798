import os
import sys
from importlib import import_module

BENCHMARKS = (
    *("clicks", "scale", "million", "reading", "whole_command", "sections", "bootstrap", "mixed"),
    *("checkup", "subsets", "reports", "load", "spreading", "mixed_designs", "checkup_trust"),
)

# One thread each, for us and for the R that we start. It must be set before NumPy loads.
os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed copy is compiled
for name in sys.argv[1:] or BENCHMARKS:
    print(f"\n## {name}\n", flush=True)
    import_module(f"benchmarks.{name}").main()
