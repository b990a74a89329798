"""Reading a CSV file of 20 columns, beside a plain pandas.read_csv."""

import io
import subprocess
import sys

import pandas as pd
import pyarrow

from benchmarks.common import saved, seconds, show, simulated
from logitcore.data.reading import read_table

PEAK = """
import sys, pathlib
from logitcore.data.reading import read_table
read_table(pathlib.Path(sys.argv[1]).read_bytes())
print(int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) // 1024)
"""


def main() -> None:
    pyarrow.set_cpu_count(1)
    rows = []
    for size in (100_000, 1_000_000):
        with saved(simulated(size, 17, (1, 20), levels=30)) as path:
            raw = path.read_bytes()
            ours = seconds(lambda raw=raw: read_table(raw), 3)
            theirs = seconds(lambda raw=raw: pd.read_csv(io.BytesIO(raw)), 3)
            peak = int(subprocess.check_output([sys.executable, "-c", PEAK, path]))
        rows.append([size, ours, theirs, ours / theirs, peak])
    show(["Rows", "Logitweb (s)", "pandas (s)", "Ratio", "Peak (MB)"], rows)
