from fractions import Fraction

import pytest

from referee.content.numbers import read


@pytest.mark.parametrize(
    ("cell", "whole", "decimal_comma", "value"),
    [
        ("1,234", True, False, 1234),
        ("1,234", True, True, 1234),
        ("1.234", True, True, 1234),
        ("1.234", True, False, None),
        ("12.000", True, True, None),
        ("12.000", True, False, None),
        ("1.234.567", True, False, 1234567),
        ("1\u202f234", True, False, 1234),
        ("1'234", True, False, 1234),
        ("12,34,567", True, False, 1234567),
        ("12,0", True, True, 12),
        ("−3", True, False, -3),
        ("2.5", True, False, None),
        ("2.5", False, True, Fraction(5, 2)),
        ("2,5", False, False, Fraction(5, 2)),
        ("0,125", False, True, Fraction(1, 8)),
        ("1.250", False, False, Fraction(5, 4)),
        ("1,250", False, False, 1250),
        ("1,250", False, True, None),
        ("-1/3", False, False, Fraction(-1, 3)),
        ("1/0", False, False, None),
        ("1/3/2026", False, False, None),
        ("03-Jan", False, False, None),
        ("1e3", False, False, None),
        ("-", False, False, None),
        ("9" * 201, True, False, None),
    ],
)
def test_a_cell_has_one_reading_or_is_an_error(cell, whole, decimal_comma, value):
    try:
        assert read(cell, whole=whole, decimal_comma=decimal_comma) == value
    except ValueError:
        assert value is None
