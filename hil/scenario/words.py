"""The words of the scenario language: cards, money, and sentences that are matched by example."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from decimal import Decimal
from difflib import get_close_matches
from typing import Any, Generic, TypeVar

Subject = TypeVar("Subject")
MOST_DOLLARS = 20_000
SMALLEST_CHIP = 50
SPELLINGS = str.maketrans(
    "\N{RIGHT SINGLE QUOTATION MARK}\N{NON-BREAKING HYPHEN}\N{EN DASH}♣♦♥♠", "'--cdhs", "\N{VARIATION SELECTOR-16}"
)
SLOTS = {
    "<box>": r"box ?(\d{1,3})",
    "<money>": r"\$? ?((?:\d{1,3}(?:,\d{3}){1,3}|\d{1,12})(?:\.\d{1,2})?)",
    "<card>": r"((?:10|[2-9tjqka])[cdhs])",
}


def plain(text: str) -> str:
    """The sentence without what does not matter: case, spacing, articles and a full stop."""
    words = text.translate(SPELLINGS).lower().removesuffix(".").split()
    return " ".join(word for word in words if word not in ("the", "a", "an"))


def card_code(word: str) -> str:
    return word.upper().replace("10", "T")


def cents(word: str) -> int:
    amount = int(Decimal(word.replace(",", "")) * 100)
    if not 0 < amount <= MOST_DOLLARS * 100 or amount % SMALLEST_CHIP:
        raise ValueError(f"chips cannot make ${word}: use steps of 50 cents, up to ${MOST_DOLLARS:,}")
    return amount


def one_of(word: str, choices: Iterable[str]) -> str:
    if word not in choices:
        raise ValueError(f"'{word}' is not one of: {', '.join(choices)}")
    return word


@dataclass(frozen=True)
class Sentence:
    pattern: re.Pattern[str]
    example: str
    meaning: Callable[..., Any]


class Grammar(Generic[Subject]):
    def __init__(self) -> None:
        self.sentences: list[Sentence] = []

    def sentence(self, pattern: str, example: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
        """Register a function that takes the subject and the pattern's groups."""
        compiled = re.compile(re.sub(r"<\w+>", lambda slot: SLOTS[slot[0]], pattern))

        def register(meaning: Callable[..., Any]) -> Callable[..., Any]:
            self.sentences.append(Sentence(compiled, example, meaning))
            return meaning

        return register

    def read(self, subject: Subject, text: str) -> Any:
        words = plain(text)
        for sentence in self.sentences:
            if found := sentence.pattern.fullmatch(words):
                return sentence.meaning(subject, *found.groups())
        examples = {plain(sentence.example): sentence.example for sentence in self.sentences}
        (nearest,) = get_close_matches(words, examples, n=1, cutoff=0)
        raise ValueError(f"cannot understand '{text}'. The nearest that would do is: {examples[nearest]}")
