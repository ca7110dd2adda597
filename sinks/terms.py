"""Text as keywords. Both stores index these as they are, so both find the same entries."""

import re
import threading
import unicodedata
from functools import lru_cache

import Stemmer

# Han, kana and Hangul, and Thai: scripts that don't put a space around each word.
_UNSPACED = "\u0e01-\u0e4e\u3041-\u3096\u30a1-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3\uf900-\ufaff\U00020000-\U0003134f"
_RUNS = re.compile(f"([{_UNSPACED}]+)|([^\\W_{_UNSPACED}]+)")
_UNSPACED_START = re.compile(f"[{_UNSPACED}]")
_ACCENTS = re.compile("[\u0300-\u036f]")
_MAX_WORD = 40

# Words that say nothing of a task. "On", "off", "up", "in", "out", "all" and "not" do, so they are kept.
_STOP_WORDS = frozenset(
    """a an the and or of to for with by as at from into is are was were be been being am it its this that these those
    i me my we our you your he she they them their do does did how can could would should will shall may might please
    what which who there so if then than but have has had want s t""".split()  # noqa: SIM905
)

_stemmer = Stemmer.Stemmer("english", 0)
_stemmer_lock = threading.Lock()


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    with _stemmer_lock:
        return str(_stemmer.stemWord(word))


def is_unspaced(term: str) -> bool:
    return _UNSPACED_START.match(term) is not None


def terms_of(text: str) -> list[str]:
    """Stems of words; in unspaced scripts, each character and each pair of neighbours."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text)))
    terms: list[str] = []
    for unspaced, word in _RUNS.findall(text.casefold()):
        if unspaced:
            terms += unspaced
            terms += map(str.__add__, unspaced, unspaced[1:])
        elif word not in _STOP_WORDS:
            terms.append(_stem(word[:_MAX_WORD]))
    return terms
