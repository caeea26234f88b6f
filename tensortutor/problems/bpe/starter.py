from collections import Counter


class SimpleBPE:
    def __init__(self) -> None:
        self.merges: list[tuple[str, str]] = []

    def train(self, corpus: list[str], num_merges: int) -> None:
        """Learns up to num_merges merges from a list of words."""
        raise NotImplementedError

    def encode(self, text: str) -> list[str]:
        """The symbols of all words in the text."""
        raise NotImplementedError
