"""Entries that say the same. Entries that merely look alike must both stay, so the test is strict."""

from collections import defaultdict
from collections.abc import Sequence

from deskwise.serving.retrieval.circumstances import Circumstances, app_terms
from deskwise.sinks.stores.contract import Card


def _name(card: Card) -> tuple[object, ...]:
    return card.app, card.ui_language, frozenset(card.title_terms.split()) - app_terms(card.app)


def _repeats(card: Card, better: Card) -> bool:
    """Of two entries with one name. Recordings with different steps are different routes, however alike."""
    if card.steps_id == better.steps_id:
        return True
    ours, theirs = set(card.body_terms.split()), set(better.body_terms.split())
    return card.kinds == better.kinds == ("document",) and (ours <= theirs or theirs <= ours)


def repeated(cards: Sequence[Card], circumstances: Sequence[Circumstances]) -> set[int]:
    """The places of all duplicates but the one to keep: the most complete of those that suit the agent best."""

    def merit(place: int) -> tuple[float, ...]:
        card, around = cards[place], circumstances[place]
        return around.factor, min(around.runs, 0), card.completeness, len(card.body_terms), around.runs, card.at

    namesakes = defaultdict(list)
    for place, card in enumerate(cards):
        if card.title_terms:
            namesakes[_name(card)].append(place)
    dropped = set()
    for places in namesakes.values():
        kept: list[int] = []
        for place in sorted(places, key=merit, reverse=True):
            if any(_repeats(cards[place], cards[better]) for better in kept):
                dropped.add(place)
            else:
                kept.append(place)
    return dropped
