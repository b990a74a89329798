from logitcore.data.table import Table
from logitcore.preparation.steps import Steps


def prepare(table: Table, steps: Steps) -> Table:
    if steps:
        raise NotImplementedError
    return table


def prepare_new_rows(table: Table, steps: Steps) -> Table:
    return prepare(table, steps)
