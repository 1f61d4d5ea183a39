import pytest

from referee.api.game import Refusal
from referee.games.mystery_sign.notation import Guess, Number, Pass, Ready, read


def meaning(text, in_window=True):
    return read(text, in_window=in_window, target=(12, 34), sign="$")


@pytest.mark.parametrize(
    "text",
    [
        *("1234", "1,234", "1_234", "01234", "+1234", "1234.", "1234!", "**1234**", "`1234`"),
        *("１２３４", "١٢٣٤", " 1234\n", "_1234_", "**1234**!", "\u200e1234", "１，２３４"),
    ],
)
def test_spellings_of_a_number(text):
    assert meaning(text, in_window=False) == Number(1234)


@pytest.mark.parametrize(
    ("text", "move"),
    [
        ("-5", Number(-5)),
        ("−5", Number(-5)),
        ("X = 7", Number(7, "X")),
        ("x:7", Number(7, "X")),
        ("y 7", Number(7, "Y")),
        ("y -7", Number(-7, "Y")),
        ("Pass.", Pass()),
        ("!READY", Ready()),
        ("answer -46", Guess(-46)),
    ],
)
def test_other_moves(text, move):
    assert meaning(text) == move


@pytest.mark.parametrize(
    "text",
    [
        *("Answer: 46", "answer 46", "ANS:46", "answer = 46", "guess 46", "the answer is 46"),
        *("**Answer:** 46", "*Answer*: `46`", "my answer is: 46!", "final answer 46", "!guess 46"),
    ],
)
def test_spellings_of_a_guess(text):
    assert meaning(text, in_window=False) == Guess(46)


@pytest.mark.parametrize("text", ["it's 46", "It’s 46", "= 46", "12 $ 34 = 46", "12$34=46"])
def test_a_remark_counts_only_in_a_window(text):
    assert meaning(text) == Number(46)
    assert meaning(text, in_window=False) is None


@pytest.mark.parametrize(
    "text",
    [
        *("1.234", "12,34", "12 345", "4.5", "1e6", "Answer: 4 or 5", "guess 4 or 5", "0,123"),
        *("answer-46", "Answer—46", "Answer - 46"),
        *("4²", "1/2", "x = 4.5", "it's 4.5", "Answer:", "Answer: 46?", "4\n6", "9" * 201, ".5"),
    ],
)
def test_what_is_not_one_clear_number_is_refused(text):
    with pytest.raises(Refusal):
        meaning(text)


@pytest.mark.parametrize(
    "text",
    [
        *("46?", "maybe 46", "is it 46", "lol", "", "guess what", "answer me", "x2", "3+4"),
        *(
            "5 $ 7 = 12",
            "x = y + 1",
            "~~46~~",
            "should I pass",
            "guess 46?",
            "46 is wrong",
            "y tho",
        ),
    ],
)
def test_chat(text):
    assert meaning(text) is None
