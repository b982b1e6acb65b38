"""Which files must stay on one side of a split, where the user does not say."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from bench.data.dataset import Sample
from bench.data.files import in_counting_order
from bench.data.own.listing import Item
from bench.data.spelling import folded

LEAST_CHAIN = 30
BLOCKS = 10
GAP = 0.15
"""Of each block but the last."""


def group_by_pattern(item: Item, pattern: re.Pattern[str]) -> Item:
    """What it matches in the file's name, or else in its path: the part in brackets, if it has any."""
    match = pattern.search(item.name.rpartition("/")[2]) or pattern.search(item.name)
    return replace(item, group=folded("-".join(filter(None, match.groups())) or match[0]) if match else "")


def picture_groups(items: Sequence[Item], alike: Sequence[int]) -> list[str]:
    """Named after their first picture, in a way that neither its format nor its letter case changes."""
    name_of, taken = dict[int, str](), Counter[str]()
    for item, first in zip(items, alike, strict=True):
        stem = folded(item.name.rpartition(".")[0] or item.name)
        name_of[first] = min(name_of.get(first, stem), stem)
    for first, stem in name_of.items():
        taken[stem] += 1
        name_of[first] = stem if taken[stem] == 1 else f"{stem}#{taken[stem]}"
    return [name_of[first] for first in alike]


def with_chains_cut(samples: Sequence[Sample], same_bytes: Sequence[int]) -> list[Sample]:
    """A video's frames chain into one group. Where that leaves a class nothing to split, cut it into blocks.

    Blocks follow the file names, with gaps between. A copy of an earlier block's frame is in a gap too.
    """
    classes: dict[str, list[int]] = {}
    for index, sample in enumerate(samples):
        if sample.supplied_part in (None, "train"):
            classes.setdefault(sample.label, []).append(index)
    cut = list(samples)
    held_out = {sample.group for sample in samples if sample.supplied_part in ("val", "test")}
    for label, own in classes.items():
        sizes = Counter(samples[index].group for index in own)
        chains = {
            group
            for group, size in sizes.items()
            if size >= LEAST_CHAIN and (2 * size > len(own) or len(sizes) < 3)
        }
        if not chains or held_out & sizes.keys():  # the second is a leak, to be reported
            continue
        block_of: dict[object, int] = {}
        for place, index in enumerate(sorted(own, key=lambda at: in_counting_order(samples[at].id))):
            block, within = divmod(place * BLOCKS, len(own))
            in_gap = block < BLOCKS - 1 and within >= (1 - GAP) * len(own)
            copies = same_bytes[index] if samples[index].group in chains else samples[index].group
            in_gap = in_gap or block_of.setdefault(copies, block) != block
            cut[index] = replace(samples[index], group=f"{label}:block{block + 1}", in_gap=in_gap)
    return cut
