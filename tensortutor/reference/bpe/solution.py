"""Training and encoding share one step: merge a pair wherever it occurs in a word.

Encoding replays the merges in their order, so a word from the corpus is cut just as it was in
training, and any other word falls back on shorter pieces. Each different word is stored once, with
its count, which makes a round cost as much as the vocabulary and not the corpus.
"""

from collections import Counter
from itertools import pairwise

Word = tuple[str, ...]
END = "</w>"


def merge(word: Word, pair: tuple[str, str]) -> Word:
    merged: list[str] = []
    for symbol in word:
        if merged and (merged[-1], symbol) == pair:
            merged[-1] += symbol
        else:
            merged.append(symbol)
    return tuple(merged)


class SimpleBPE:
    def __init__(self) -> None:
        self.merges: list[tuple[str, str]] = []

    def train(self, corpus: list[str], num_merges: int) -> None:
        words = Counter((*word, END) for word in corpus)
        for _ in range(num_merges):
            counts: Counter[tuple[str, str]] = Counter()
            for word, count in words.items():
                for pair in pairwise(word):
                    counts[pair] += count
            if not counts:
                return
            [(commonest, _)] = counts.most_common(1)
            self.merges.append(commonest)
            words = Counter({merge(word, commonest): count for word, count in words.items()})

    def encode(self, text: str) -> list[str]:
        words = [(*word, END) for word in text.split()]
        for pair in self.merges:
            words = [merge(word, pair) for word in words]
        return [symbol for word in words for symbol in word]
