"""Whatever is typed as a formula gives a model matrix or a refusal."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from logitcore.errors import Refusal
from logitcore.model.design import build_design
from logitcore.model.formula import read_formula, write_formula
from tests.helpers import table_of

TABLE = table_of("plots.csv")
ATOMS = ("area", "habitat", "block", "found", "`canopy %`", ".", ".row", "TRUE", "0", "1", "2")
ODD_ATOMS = ("1e308", "1e-320", ".5", "nope", "`\\``", "NA", "٣")
OPERATORS = ("+", "-", "*", "/", ":", "^", "%in%", "|", "||", ">", "==")
FUNCTIONS = ("", "I", "log", "exp", "factor", "scale", "poly", "ns", "offset", "cbind", "system")
PIECES = (*ATOMS, *ODD_ATOMS, *OPERATORS, *FUNCTIONS, *"()~,=`\"' \n\0")


def _larger(inner):
    argument = inner | st.builds("{} = {}".format, st.sampled_from(["df", "raw", "x"]), inner)
    arguments = st.lists(argument, min_size=1, max_size=3).map(", ".join)
    return (
        st.builds("{} {} {}".format, inner, st.sampled_from(OPERATORS), inner)
        | st.builds("{}({})".format, st.sampled_from(FUNCTIONS), inner | arguments)
        | st.builds("{} + ({} | {})".format, inner, inner, inner)
        | st.builds("-{}".format, inner)
    )


EXPRESSIONS = st.recursive(st.sampled_from(ATOMS * 3 + ODD_ATOMS), _larger, max_leaves=6)
FORMULAS = (
    st.builds("found ~ {}".format, EXPRESSIONS)
    | st.builds("{} ~ area".format, EXPRESSIONS)
    | st.lists(st.sampled_from(PIECES), max_size=12).map(lambda parts: "found ~" + "".join(parts))
    | st.text()
)


@settings(max_examples=1000)
@given(FORMULAS)
def test_a_formula_is_refused_or_means_the_same_when_printed(text):
    try:
        spec = read_formula(text, TABLE.columns)
    except Refusal as refusal:
        assert refusal.message.endswith((".", "?"))
        return
    again = read_formula(write_formula(spec), TABLE.columns)
    assert set(map(frozenset, again.terms)) == set(map(frozenset, spec.terms))
    assert (again.outcome, again.intercept) == (spec.outcome, spec.intercept)
    with suppress(Refusal):
        design = build_design(TABLE, spec)
        assert design.matrix.shape[1] == len(design.recipe.names)


@pytest.mark.parametrize(
    "right",
    [
        "(" * 4000 + "area" + ")" * 4000,
        "-" * 9000 + "area",
        "area" + "^2" * 4000,
        "area" + "+area" * 3000,
        " * ".join(f"I(area + {n})" for n in range(25)),
        "(1 | " + "/".join(["block"] * 1500) + ")",
    ],
    ids=["brackets", "signs", "powers", "length", "crossing", "nesting"],
)
def test_an_enormous_formula_is_refused(right):
    with pytest.raises(Refusal, match=r"at most|more than"):
        read_formula(f"found ~ {right}", TABLE.columns)
