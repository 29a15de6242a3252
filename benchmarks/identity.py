"""How well entities are joined across articles: python benchmarks/identity.py GOLD.jsonl DATASET...

GOLD has articles (`url`, `title_chars`, `text`) whose `spans` name their `entity`. Each data set is an archive that
was tagged with some of those articles among its own. Of the pairs of (article, entity) in one archive, it prints how
many of those that are one entity are joined, and how many of the joined ones are right.
"""

import argparse
from collections import Counter, defaultdict
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import orjson

import ner_features

GROUPS = {"PERSON": "people", "ORG": "organisations", "GPE": "places", "LOC": "places"}


class Named(NamedTuple):
    """An entity in one article."""

    url: str
    entity: str
    group: str
    entity_id: str
    surface: str


def named_in(dataset: str, gold: dict[str, dict]) -> list[Named]:
    """Each takes the id that most of its mentions have. A mention that the tagger did not find has none."""
    query = "SELECT url, surface, entity_id FROM mentions JOIN articles USING (article_id) WHERE url IN ?"
    found = defaultdict(Counter)
    for url, surface, entity_id in ner_features.open(dataset).execute(query, [list(gold)]).fetchall():
        if entity_id:
            found[url, surface][entity_id] += 1
    votes, surfaces = defaultdict(Counter), {}
    for url, article in gold.items():
        for span in article["spans"]:
            surface = article["text"][span["start"] : span["end"]]
            if span.get("entity") and span["label"] in GROUPS and (url, surface) in found:
                item = url, span["entity"], GROUPS[span["label"]]
                votes[item][found[url, surface].most_common(1)[0][0]] += 1
                surfaces[item] = surface
    return [Named(*item, ids.most_common(1)[0][0], surfaces[item]) for item, ids in votes.items()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("gold", type=Path)
    parser.add_argument("datasets", nargs="+")
    parser.add_argument("--errors", type=int, default=0, help="show this many of the commonest errors")
    options = parser.parse_args()
    gold = {article["url"]: article for article in map(orjson.loads, options.gold.read_bytes().splitlines())}

    pairs, errors = defaultdict(Counter), Counter()
    for dataset in options.datasets:
        for one, other in combinations(named_in(dataset, gold), 2):
            same, joined = one.entity == other.entity, one.entity_id == other.entity_id
            if one.url != other.url and (same or joined):
                for group in ("all", one.group):
                    pairs[group].update(same=same, joined=joined, right=same and joined)
                if same != joined:
                    names = sorted(f"{each.surface if same else each.entity} ({each.group})" for each in (one, other))
                    errors["split" if same else "joined", *names] += 1
    print("| | pairs | joined | precision |\n|---|--:|--:|--:|")
    for group, counts in sorted(pairs.items()):
        shares = (f"{counts['right'] / max(counts[total], 1):.1%}" for total in ("same", "joined"))
        print(f"| {group} | {counts['same']:,} | {' | '.join(shares)} |")
    for error, count in errors.most_common(options.errors):
        print(count, *error, sep="  ")


if __name__ == "__main__":
    main()
