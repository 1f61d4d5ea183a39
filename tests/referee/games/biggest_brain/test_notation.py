import pytest

from referee.api.game import Refusal
from referee.games.biggest_brain.notation import read
from referee.games.biggest_brain.settings import Item


def meaning(text):
    move = read(text, ("Ann Lee", "bob"), list(Item))
    return move and str(move)


@pytest.mark.parametrize(
    "text",
    [
        *("12 Ax(B-C)", "12: a*(b-c)", "12 = A × (B − C)", "Ax(B-C) = 12", "12 `A*(B-C)`"),
        *("12 Ax(B-C) please", "I'll take 12 with Ax(B-C)", "Ax(B-C) for 12", "**12** Ax(B-C)"),
        *("[12] Ax(B-C) 🤞", "12 => Ax(B-C)=12", "12 A times (B minus C)", "12) Ax(B-C) :)"),
        *("**12 AX(B-C)**", "12 *A*(B-C)*", "spot 12 -> ax(b-c)!", "１２ ((A))*(B-C)"),
    ],
)
def test_spellings_of_a_move(text):
    assert meaning(text) == "12 = A×(B−C)"


@pytest.mark.parametrize(
    ("text", "move"),
    [
        ("12 -A+B", "12 = −A+B"),
        ("12 = - A+B", "12 = −A+B"),
        ("12 A*B*C", "12 = A×B×C"),
        ("12 axbxc", "12 = A×B×C"),
        ("-5 A-B", "-5 = A−B"),
        ("1,234 A/B", "1234 = A/B"),
        ("492Y T+E", "492y = T+E"),
        ("vary 17", "Vary 17"),
        ("Use Vary on 17", "Vary 17"),
        ("I'd like to use my vary on spot 17, please", "Vary 17"),
        ("vary 17 to 492", "Vary 17"),
        ("I use my veto", "Veto"),
        ("Veto!", "Veto"),
        ("I’m using veto on @Ann Lee", "Veto"),
        ("I veto you", "Veto"),
        ("!view Q", "View q"),
        ("view a", "View a"),
        ("use view to see puzzle I", "View i"),
        ("copy vary", "Copy vary"),
        ("I'm gonna use veto", "Veto"),
        ("alright, **veto** him 😈", "Veto"),
        ("use item: veto", "Veto"),
        ("use vary to change 17 to 492", "Vary 17"),
        ("vary (17) pls", "Vary 17"),
        ("vary17", "Vary 17"),
        ('view "Q", thanks', "View q"),
        ("use copy to get a veto", "Copy veto"),
        ("remove bobs veto", "Delete veto"),
        ("delete bob's view on A", "Delete view"),
        ("I use Copy to copy Ann Lee's Vary", "Copy vary"),
        ("deleting your veto", "Delete veto"),
        ("play delete on bob's view", "Delete view"),
    ],
)
def test_other_moves(text, move):
    assert meaning(text) == move


@pytest.mark.parametrize(
    "text",
    [
        *("12 - A+B", "12-A+B", "12A+B", "12 D", "12 CA", "12 ca", "12 ab+c", "12 A+B*", "12 3+9"),
        *("I'd like to view a puzzle", "I will veto you", "12 AT-C", "12 — A+B", "use view on 5"),
        *("12 A—B", "A+B", "vary", "!view", "!vary lots", "12 " + "(" * 1000 + "A+B" + ")" * 1000),
    ],
    ids=lambda text: text[:12],
)
def test_refused(text):
    with pytest.raises(Refusal):
        meaning(text)


@pytest.mark.parametrize(
    "text",
    [
        *("12 is mine", "nice one", "12", "", "12 ok", "12 LOL", "2nd", "5 min", "12 next", "3-1"),
        *("12 A+B?", "12 A+B is mine", "N/A", "12 :)", "10s", "should I veto?", "copy that"),
        *("I will use my veto later", "don't veto", "I have a veto", "veto is strong", "nice view"),
        *("30 s", "4 u", "A=12", "2 ez", "12 WTF", "12 :(", "12 xD", "12 (ugh)", "100%", "2+2"),
        *("maybe 12 A+B", "12 well-played", "12 :D", "12 - nice", "~~veto~~", "12 max"),
        *("my veto", "I won't use vary on 17", "view from here is nice"),
    ],
)
def test_chat(text):
    assert meaning(text) is None
