import numpy as np
import pandas as pd
from scipy.special import expit

GROUPED = "cbind(y, n - y) ~ g * h + x"


def grouped_table(seed, rows=40, most_trials=12):
    random = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "g": np.resize(["a", "b", "c"], rows),
            "h": np.resize(["u", "v"], rows),
            "x": random.normal(size=rows).round(2),
            "n": random.integers(1, most_trials + 1, rows),
        }
    )
    eta = random.normal() / 2 + random.normal() * table.x + 0.5 * (table.g == "b")
    return table.assign(y=random.binomial(table.n, expit(eta)))


def one_row_a_trial(table):
    rows = table.loc[table.index.repeat(table.n)]
    return rows.assign(y=(rows.groupby(level=0).cumcount() < rows.y).astype(int), n=1)
