"""What a message means: a try for a spot, the use of an item, or chat."""

import re
from typing import TypeAlias

from attrs import frozen

from referee.game import Ambiguous, Unreadable
from referee.games.biggest_brain import expression
from referee.games.biggest_brain.settings import Item
from referee.keyboard import tidy, unwrap
from referee.posts import Code, Names


@frozen
class Try:
    label: str
    expression: str

    def __str__(self) -> str:
        return f"{self.label} = {self.expression}"


@frozen
class Use:
    item: Item
    on: str = ""
    """A spot's label, a letter or another item."""

    def __str__(self) -> str:
        return f"{self.item.shown} {self.on}".strip()


Move: TypeAlias = Try | Use

EXAMPLES = {
    Item.VARY: "vary 17",
    Item.VETO: "veto",
    Item.VIEW: "view Q",
    Item.COPY: "copy veto",
    Item.DELETE: "delete veto",
}

_LABEL = r"-?(?:\d{1,3}(?:,\d{3}){1,9}|\d{1,30})(?!\d)(?:[uvwyz]\b)?"
_SPOT_FIRST = re.compile(rf"(?:spot |#)?({_LABEL})( ?(?:[:=,.→]|->) ?| ?)(.+)", re.IGNORECASE)
_SPOT_LAST = re.compile(rf"(.+?) ?= ?({_LABEL})", re.IGNORECASE)
_SHORT_WORDS = frozenset(
    """ah am an as at be by do eh gg gl go ha he hf hi hm if in is it me my nd no of oh ok on or pm
    rd so st th to ty uh um up us we and are but for gone got hmm lol mine min mins nice not omg rip
    sec secs the too was yes you""".split()  # noqa: SIM905
)

_USE = re.compile(
    r"""
    (?P<bang>!)? (?:(?:ok|okay|now|so|please),?\ )?
    (?:(?:i(?:'m|\ am|'?ll|\ will|'d\ like\ to|\ would\ like\ to|\ want\ to)?|let\ me|let's)\ )?
    (?:now\ )? (?:(?:use|using|play|playing|activate|activating)\ (?:(?:my|the|a)\ )?)?
    (?P<item>vary|veto|view|copy|delet(?:e|(?=ing)))(?:ing)? (?:\ (?:item|card))?
    (?P<rest>(?:[\ :,].*)?)
    """,
    re.VERBOSE,
)
_FILLER = re.compile(
    r"\b(?:on|for|at|against|to(?: \d+$)?|see|look|of|from|the|my|your|his|her|their|you|please|now"
    r"|spot|number|puzzle|letter|item|card|next move|remove|copy(?= \w)|delete(?= \w)|opponent"
    r"|red|blue)(?:'s)?\b|[@#:]|,(?!\d)"
)
_TARGETS = {
    Item.VARY: _LABEL,
    Item.VETO: "",
    Item.VIEW: "[a-z]",
    Item.COPY: "|".join(Item),
    Item.DELETE: "|".join(Item),
}


def read(message: str, names: Names) -> Move | None:
    text = _unmarked(tidy(message).replace("`", ""))
    if "?" in text:
        return None
    return _use(unwrap(text).lower().replace("’", "'"), names) or _try(text)


def _unmarked(text: str) -> str:
    """A star at the end is taken for bold only if there is one at the start too."""
    text = text.strip().rstrip(".! ")
    return unwrap(text) if text[:1] in "*_" and text[:1] == text[-1:] else text


def _label(text: str) -> str:
    digits = text.lower().rstrip("uvwyz")
    return f"{int(digits.replace(',', ''))}{text[len(digits) :].lower()}"


def _use(text: str, names: Names) -> Use | None:
    if not (found := _USE.fullmatch(text)):
        return None
    item = Item.DELETE if found["item"] == "delet" else Item(found["item"])
    rest = _FILLER.sub(" ", found["rest"]).strip()
    if not re.fullmatch(_TARGETS[item], rest):
        named = "|".join(re.escape(name.lower()) for name in names)
        rest = re.sub(rf"(?<!\w)(?:{named})(?:'s)?(?!\w)", "", rest, count=1).strip()
    if re.fullmatch(_TARGETS[item], rest):
        return Use(item, _label(rest) if item is Item.VARY else rest)
    if found["bang"] or not rest:
        raise Unreadable(f"Use {item.shown} as in ", Code(EXAMPLES[item]), ".")
    return None


def _try(text: str) -> Try | None:
    if found := _SPOT_FIRST.fullmatch(text):
        label, separator, body = found[1], found[2], _unmarked(found[3])
    elif found := _SPOT_LAST.fullmatch(text):
        label, separator, body = found[2], "=", _unmarked(found[1])
    elif re.fullmatch(r"[-( ]*[A-T](?:[-+x*/%×÷() ]+[A-T])+[) ]*\d*", text) and _computes(text):
        raise Unreadable("Name the spot first, as in ", Code("12 A+B"), ".")
    else:
        return None
    if not _is_meant_as_expression(body) or not (separator or _computes(body) or "-" in body):
        return None
    if not separator.strip() and body.startswith("- " if separator else "-"):
        raise Ambiguous(
            ("The dash may be a sign or a separator. Write ", Code(f"{label} = A+B")),
            (" or ", Code(f"{label} = -A+B"), "."),
        )
    if not separator:
        raise Ambiguous("Put a space or ", Code("="), " between the spot and the expression.")
    return Try(_label(label), expression.show(expression.parse(body)))


def _computes(text: str) -> bool:
    return bool(re.search(r"[+*%×÷(]|[A-T] ?x ?[A-T]", text))


def _is_meant_as_expression(body: str) -> bool:
    """`CA` and `ab+c` are slips, to be refused. `is mine`, `ok` and `next` are talk."""
    chunks = re.findall(r"[^\W\d_]+", body)
    for chunk in chunks:
        longest = max(map(len, re.split("[xX]", chunk)))
        looks_like_letters = (
            len(chunk) == 2
            or (chunk.replace("x", "").isupper() and longest <= expression.MOST_LETTERS)
            or (longest <= 3 and _computes(body))
        )
        if longest > 1 and (chunk.lower() in _SHORT_WORDS or not looks_like_letters):
            return False
    return bool(chunks) or _computes(body)
