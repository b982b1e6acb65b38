"""Names that differ only in how they were typed."""

import unicodedata
from collections import Counter
from collections.abc import Iterable


def folded(text: str) -> str:
    """Without what differs by typing, or between macOS and other systems."""
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())


def usual_spellings(words: Iterable[str]) -> dict[str, str]:
    """For each word, the commonest way in which it is written."""
    counts, usual = Counter(words), dict[str, str]()
    for word in sorted(counts, key=lambda word: (-counts[word], word)):
        usual.setdefault(folded(word), " ".join(unicodedata.normalize("NFC", word).split()))
    return {word: usual[folded(word)] for word in counts}
