from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from logitcore.errors import Refusal
from logitcore.model.formula import read_formula, write_formula
from logitcore.model.spec import Outcome
from logitcore.model.syntax import Name, label, parse_expression
from tests.helpers import blocks_of

COLUMNS = ["y", "n", "a", "b", "c", "land.use", "body mass"]


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        ("y~a*b", "y ~ a + b + a:b"),
        ("cbind(y,n-y)~land.use/a", "cbind(y, n - y) ~ land.use + land.use:a"),
        ("cbind(y, n) ~ `body mass` - 1", "cbind(y, n) ~ 0 + `body mass`"),
        ("cbind(y, (a + b) - y) ~ `c`", "cbind(y, (a + b) - y) ~ c"),
        ("cbind(y, a + b - y) ~ 1", "cbind(y, a + b - y) ~ 1"),
        ("cbind(y, n) ~ . - land.use - `body mass`", "cbind(y, n) ~ a + b + c"),
        ("factor(y) ~ as.factor(a) + I(b ^ 2)", "y ~ factor(a) + I(b^2)"),
        ("y ~ (a || b) + a + (1 | c / n)", "y ~ a + (a || b) + (1 | c) + (1 | n:c)"),
        (
            "y ~ 0 + a + (0 + log(a) | `body mass`) + (1 | .row)",
            "y ~ 0 + a + (0 + log(a) | `body mass`) + (1 | .row)",
        ),
        ("cbind(y, 10-y) ~ a", "cbind(y, 10 - y) ~ a"),
        ("n > 0 ~ log(a+1)", "n > 0 ~ log(a + 1)"),
    ],
)
def test_a_formula_prints_as_its_terms(typed, printed):
    spec = read_formula(typed, COLUMNS)
    assert write_formula(spec) == printed
    assert read_formula(printed, COLUMNS) == spec


def test_editing_the_predictors_keeps_what_the_formula_cannot_say():
    for outcome in (
        Outcome(response="y", event="dead"),
        Outcome(form="proportion", response="y", partner="n"),
    ):
        base = read_formula("y ~ a", COLUMNS).replace(outcome=outcome)
        assert read_formula("y ~ b", COLUMNS, base).outcome == outcome
        assert read_formula("c ~ b", COLUMNS, base).outcome == Outcome(response="c")


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("y ~ land_use", "Did you mean land.use?"),
        ("y ~ Body.Mass", "Did you mean `body mass`?"),
        ("y ~ body mass", "backticks"),
        ("y a", "needs a ~"),
        ("y ~ log(a", "stops early"),
        ("y ~ a^2", "I(a^2)"),
        ("y ~ 2 * a", "I(2 * a)"),
        ("y ~ a + 3", "uses no column"),
        ("y ~ log(a, 2)", "just one value"),
        ("y ~ a | b", "a term of its own"),
        ("y ~ (1 | log(a))", "After the |"),
        ("y == 'dead' ~ a", "no text in quotes"),
        ("y ~ poly(a)", "degree from 1 to 12"),
        ("y ~ ns(a, 2, 3)", "df from 1 to 12"),
        ("y ~ log(scale(a))", "scale() cannot be used here"),
        ("y ~ I(a:b)", "not arithmetic"),
        ("y ~ I(__import__(a))", "cannot be read"),
        ("y ~ I(eval(a))", "eval() cannot be used"),
        ("y ~ a.__class__", "no column"),
        ("cbind(y) ~ a", "two counts"),
        ("y ~ " + "(" * 3000 + "a" + ")" * 3000, "nested more than"),
        ("y ~ " + "-" * 5000 + "a", "nested more than"),
        ("y ~ " + "a + " * 5000 + "a", "at most 10,000 characters"),
        ("y ~ " + "*".join(f"I(a + {i})" for i in range(25)), "more than 500 terms"),
    ],
    ids=lambda text: text[:30],
)
def test_a_faulty_formula_is_refused_with_its_cause(formula, message):
    with pytest.raises(Refusal) as refusal:
        read_formula(formula, COLUMNS)
    assert message in refusal.value.message


@given(st.text(min_size=1))
def test_any_column_name_survives_the_formula(name):
    written = str(Name(name))
    assert parse_expression(written) == Name(name)
    assert label(f"log({written})") == f"log({name})"


ATOMS = st.sampled_from(["light", "soaked", "warmth", "sown", "0", "1", "2", ".", "TRUE"])
EXPRESSIONS = st.recursive(
    ATOMS,
    lambda parts: (
        st.builds("{} {} {}".format, parts, st.sampled_from([*"++-*:/^>|", "%in%"]), parts)
        | st.builds(
            "{}({})".format,
            st.sampled_from(["", "-", "I", "log", "exp", "factor", "scale", "offset"]),
            parts,
        )
        | st.builds("{}({}, 2)".format, st.sampled_from(["poly", "ns"]), parts)
    ),
    max_leaves=5,
)


@settings(max_examples=300)
@given(EXPRESSIONS)
def test_any_formula_gives_results_or_a_refusal(right):
    with suppress(Refusal):
        blocks = blocks_of("trays.csv", f"cbind(sprouted, failed) ~ {right}")
        assert any(row["estimate"] is not None for row in blocks["coefficients"].rows)
