from collections import Counter
from itertools import pairwise
from typing import Any

from tensortutor.grader.authoring import mistake

Pair = tuple[str, str]


class reference:
    def symbols(self, word: str) -> list[str]:
        return [*word, "</w>"]

    def merge(self, word: list[str], pair: Pair) -> list[str]:
        spaced = "".join(f" {symbol} " for symbol in word)
        return spaced.replace(f" {pair[0]}  {pair[1]} ", f" {pair[0]}{pair[1]} ").split()

    def choose(self, counts: Counter[Pair]) -> Pair | None:
        return max(counts, key=counts.__getitem__, default=None)

    def train(self, corpus: list[str], num_merges: int) -> None:
        self.merges: list[Pair] = []
        words = [self.symbols(word) for word in corpus]
        while len(self.merges) < num_merges and (pair := self.choose(_count(words))):
            self.merges.append(pair)
            words = [self.merge(word, pair) for word in words]

    def encode_word(self, word: list[str]) -> list[str]:
        for pair in self.merges:
            word = self.merge(word, pair)
        return word

    def encode(self, text: str) -> list[str]:
        return [token for word in text.split() for token in self.encode_word(self.symbols(word))]


def _count(words: list[list[str]]) -> Counter[Pair]:
    return Counter(pair for word in words for pair in pairwise(word))


def _join_at(word: list[str], index: int) -> list[str]:
    return [*word[:index], word[index] + word[index + 1], *word[index + 2 :]]


@mistake
class WordsCountedOnce(reference):
    """Each different word counts once. A word that occurs five times gives its pairs five
    counts.
    """

    def train(self, corpus: list[str], num_merges: int) -> None:
        super().train(list(dict.fromkeys(corpus)), num_merges)


@mistake
class NeverRecounted(reference):
    """You rank the pairs once, at the start. Each merge makes new pairs, so count again after
    it.
    """

    def train(self, corpus: list[str], num_merges: int) -> None:
        counts = _count([self.symbols(word) for word in corpus])
        self.merges = [pair for pair, _ in counts.most_common(num_merges)]


@mistake
class NoEndMarker(reference):
    """Your words have no `"</w>"` at the end. Add it both in `train` and in `encode`."""

    def symbols(self, word: str) -> list[str]:
        return list(word)


@mistake
class MarkerJoinedToTheLastLetter(reference):
    """You attach `"</w>"` to the last character, as some tokenisers do. Here it starts as a symbol
    of its own.
    """

    def symbols(self, word: str) -> list[str]:
        return [*word[:-1], word[-1] + "</w>"]


@mistake
class MarkerSplitUp(reference):
    """`"</w>"` is split into four characters. Add it to the list of symbols, not to the string."""

    def symbols(self, word: str) -> list[str]:
        return list(word + "</w>")


@mistake
class NoMarkerWhenEncoding(reference):
    """`encode` does not put `"</w>"` after each word, as `train` does."""

    def encode_word(self, word: list[str]) -> list[str]:
        return super().encode_word(word[:-1])


@mistake
class FirstOccurrenceOnly(reference):
    """A pair is merged only once in each word. Carry on to the end of the word."""

    def merge(self, word: list[str], pair: Pair) -> list[str]:
        pairs = list(pairwise(word))
        return _join_at(word, pairs.index(pair)) if pair in pairs else word


@mistake
class MatchesInsideSymbols(reference):
    """A merge also matches parts of longer symbols, as `str.replace` does when it finds `"a b"` in
    `"a bc"`. Compare whole symbols.
    """

    def merge(self, word: list[str], pair: Pair) -> list[str]:
        return " ".join(word).replace(" ".join(pair), "".join(pair)).split()


@mistake
class LeftmostMergeFirst(reference):
    """`encode` takes whichever merge comes first in the word. Apply them in the order of
    learning.
    """

    def encode_word(self, word: list[str]) -> list[str]:
        while found := [i for i, pair in enumerate(pairwise(word)) if pair in self.merges]:
            word = _join_at(word, found[0])
        return word


@mistake
class TextNotSplit(reference):
    """`encode` treats the whole text as one word. Split it at whitespace first."""

    def encode(self, text: str) -> list[str]:
        word = self.symbols(text)
        for pair in self.merges:
            while pair in (pairs := list(pairwise(word))):
                word = _join_at(word, pairs.index(pair))
        return word


@mistake
class LastInTheAlphabet(reference):
    """You choose the pair that sorts last, as `max(counts)` does. Compare the counts:
    `max(counts, key=counts.get)`.
    """

    def choose(self, counts: Counter[Pair]) -> Pair | None:
        return max(counts, default=None)


@mistake
class StopsAtRarePairs(reference):
    """You stop when no pair occurs twice, as some tokenisers do. Here a pair that occurs once is
    merged too.
    """

    def choose(self, counts: Counter[Pair]) -> Pair | None:
        return super().choose(Counter({pair: n for pair, n in counts.items() if n > 1}))


@mistake
class WordsNeverMerged(reference):
    """You learn the same pair again and again. Merge it in the words, and keep the result, before
    you count again.
    """

    def train(self, corpus: list[str], num_merges: int) -> None:
        super().train(corpus, 1)
        self.merges *= num_merges


@mistake
class LastSymbolLost(reference):
    """Merging loses a word's last symbol, unless it is part of the pair. Your loop stops one
    short.
    """

    def merge(self, word: list[str], pair: Pair) -> list[str]:
        merged = super().merge(word, pair)
        return merged[:-1] if merged[-1:] == word[-1:] else merged


@mistake
class SecondSymbolKept(reference):
    """After a merge the pair's second symbol is still there. Step over both."""

    def merge(self, word: list[str], pair: Pair) -> list[str]:
        pairs = pairwise([*word, ""])
        return [left + right if (left, right) == pair else left for left, right in pairs]


@mistake
class ListForEachWord(reference):
    """`encode` returns a list for each word. Join them into one, with `extend`."""

    def encode(self, text: str) -> list[Any]:
        return [self.encode_word(self.symbols(word)) for word in text.split()]


@mistake
class SplitAtSpacesOnly(reference):
    """`split(" ")` keeps newlines, and makes empty words between two spaces. Use `split()`."""

    def encode(self, text: str) -> list[str]:
        # The reference's merge would take a newline for a separator.
        words = [self.symbols(word) for word in text.replace("\n", "\0").split(" ")]
        return [token.replace("\0", "\n") for word in words for token in self.encode_word(word)]


@mistake
class MergesReversed(reference):
    """`encode` applies the last merge first. Apply them in the order of learning."""

    def encode_word(self, word: list[str]) -> list[str]:
        for pair in reversed(self.merges):
            word = self.merge(word, pair)
        return word


@mistake
class LowersTheText(reference):
    """`encode` turns capitals into small letters. Take the characters as they are."""

    def encode(self, text: str) -> list[str]:
        return super().encode(text.lower())
