"""Words a gap as a query that may leave the company."""

import re

from deskwise.privacy.text import SCRUBBED, scrub
from deskwise.privacy.vocabulary import is_generic

_QUOTED = re.compile(r"\"[^\"]*\"|“[^”]*”|„[^“]*“|«[^»]*»|「[^」]*」|(?<!\w)['‘][^'’]*['’](?!\w)")
_HAN = re.compile("[\u4e00-\u9fff]+")
_MOST_WORDS = 25  # Brave takes 50 words and 400 characters, and the sites need room too.
_MOST_CHARACTERS = 200


def query_for(task: str, app: str | None, *, listed_only: bool) -> str:
    """Without secrets, quotations, numbers, addresses and names. Empty if too little is left to search for.

    A name is known by its capital. With `listed_only`, unknown words in small letters go too.
    """
    text = _QUOTED.sub(" ", SCRUBBED.sub(" ", scrub(task)))
    text = _HAN.sub(lambda run: f" {' '.join(_listed_han_words(run[0]))} ", text)
    words = (word.strip(".,;:!?()，。") for word in text.split())
    # Only letters pass, so nothing can be taken for a search engine's operator.
    plain = [word for word in words if re.fullmatch(r"[^\W\d_]+(?:-[^\W\d_]+)*", word)]
    kept = [word.lower() for word in plain if is_generic(word) or (word.islower() and not listed_only)]
    if len(kept) < 2:
        return ""
    return " ".join([*re.findall(r"[^\W_]+", app or "")[:3], *kept[:_MOST_WORDS]])[:_MOST_CHARACTERS]


def _listed_han_words(run: str) -> list[str]:
    """Chinese has no capitals to know a name by."""
    return [run[at : at + 2] for at in range(len(run) - 1) if is_generic(run[at : at + 2])]
