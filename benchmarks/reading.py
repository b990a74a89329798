"""Reading a CSV file of 20 columns, beside a plain pandas.read_csv."""

import csv
import io
import sys

import pandas as pd
import pyarrow

from benchmarks.common import measured, saved, seconds, show, simulated
from logitcore.data.reading import read_table

READ = "from logitcore.data.reading import read_table; read_table(open({!r}, 'rb').read())"


def main() -> None:
    pyarrow.set_cpu_count(1)
    rows = []
    for size, quoted in ((100_000, False), (1_000_000, False), (1_000_000, True)):
        quoting = csv.QUOTE_NONNUMERIC if quoted else csv.QUOTE_MINIMAL
        with saved(simulated(size, 17, (1, 20), levels=30), quoting=quoting) as path:
            raw = path.read_bytes()
            ours = seconds(lambda raw=raw: read_table(raw))
            theirs = seconds(lambda raw=raw: pd.read_csv(io.BytesIO(raw)))
            *_, peak = measured([sys.executable, "-c", READ.format(str(path))])
        rows.append([size, "quoted" if quoted else "plain", ours, theirs, ours / theirs, peak])
    show(["Rows", "Text", "Logitweb (s)", "pandas (s)", "Ratio", "Peak (MB)"], rows)
