"""A source whose samples are made, one for one, from another's."""

from dataclasses import dataclass

from bench.code_digest import code_digest
from bench.data.dataset import Source
from bench.digest import value_digest


@dataclass(frozen=True)
class Derived:
    """A subclass adds `read`."""

    whole: Source

    @property
    def digest(self) -> str:
        return value_digest(
            [self.whole.digest, type(self).__name__, code_digest([type(self.whole).__module__])]
        )

    def __len__(self) -> int:
        return len(self.whole)
