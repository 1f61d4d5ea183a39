import re
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from referee.api.game import Refusal
from referee.games.biggest_brain.expression import parse, show, value
from referee.games.biggest_brain.settings import LETTERS


@st.composite
def expressions(draw):
    pieces = draw(st.lists(st.sampled_from(LETTERS), min_size=2, max_size=5, unique=True))
    signs = st.sampled_from(["", "", "-"])
    pieces = [draw(signs) + letter for letter in pieces]
    while len(pieces) > 1:
        at = draw(st.integers(0, len(pieces) - 2))
        both = pieces[at] + draw(st.sampled_from("+-*/%")) + pieces[at + 1]
        pieces[at : at + 2] = [f"{draw(signs)}({both})" if draw(st.booleans()) else both]
    return pieces[0]


@settings(max_examples=400)
@given(expressions(), st.lists(st.fractions(-6, 6, max_denominator=3), min_size=5, max_size=5))
def test_it_agrees_with_pythons_own_arithmetic(text, values):
    answers = dict(zip(re.findall("[A-T]", text), values, strict=False))
    try:
        expected = eval(text, {}, answers)
    except ZeroDivisionError:
        expected = None
    assert value(parse(text), answers) == expected
    assert parse(show(parse(text))) == parse(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [("-A%B", 1), ("A%-B", -1), ("A%C", 0), ("B/A%C", "1/10"), ("D×(A÷E)", None)],
)
def test_worked_examples(text, expected):
    answers = dict(zip("ABCD", map(Fraction, (5, 3, "1/2", 0)), strict=True))
    result = value(parse(text), answers | {"E": Fraction(0)})
    assert result == (expected if expected is None else Fraction(expected))


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("D", "at least 2"),
        ("B+B", "B appears twice"),
        ("CA", "side by side"),
        ("A B", "side by side"),
        ("Dx/A", "missing before"),
        ("A+", "stops short"),
        ("A+2", "no digits"),
        ("A+Z", "no puzzle Z"),
        ("(A+B", "never closed"),
        ("A+B)", "never opened"),
        ("A+B+C+D+E+F", "6 letters"),
        ("+A-B", "cannot be a sign"),
        ("A(B+C)", "does not multiply"),
        ("(A+B)(C+D)", "does not multiply"),
        ("A^B", "no operator"),
        ("A**B", "missing before"),
        ("(" * 1000 + "A+B" + ")" * 1000, "up to 100 characters"),
    ],
    ids=lambda text: text[:12],
)
def test_each_mistake_has_its_own_reason(text, reason):
    with pytest.raises(Refusal) as refusal:
        parse(text)
    assert reason in str(refusal.value.reason)
