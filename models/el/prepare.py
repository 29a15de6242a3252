"""Makes the standoff labels and the name lists of `data/` from labelled passages and from public lists.

python models/el/prepare.py DATA
"""

import gzip
import json
import re
import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from ner_features.training.gold import read_gold
from ner_features.training.recipe import load_recipe
from ner_features.training.standoff import SUFFIX, without_text
from ner_features.training.texts import read_texts

HERE = Path(__file__).parent
# An item has the first type whose pattern one of its Wikidata classes has.
WIKIDATA_TYPES = {
    "PERSON": "^human$",
    "ORG": "club|team|universit|party|organi[sz]ation|business|compan|enterprise|agency|governing body|college"
    "|publisher|newspaper|bank|airline|band$|broadcaster|record label|manufacturer|legislature|ministry",
    "GPE": "city|town|comune|commune|municipality|state$|country|capital|settlement|province|village|island|district"
    "|county|department of|oblast|prefecture|territor|state of",
    "LOC": "river|mountain|sea$|lake|region|peninsula|planet|strait|archipelago|desert",
    "FAC": "stadium|airport|museum|building|archaeological|palace|attraction|church|square",
    "WORK_OF_ART": "film$|literary work|written work|series$|award|album|video game|novel",
    "EVENT": "battle|war$|season|league|competition|championship|treaty|cup",
    "LANGUAGE": "language|ethnic",
}


def records(path):
    return map(json.loads, path.read_text("utf-8").splitlines())


def listed_names(folder):
    """Greek settlements are a class of their own, since so many of them are spelled like surnames."""
    for item in records(folder / "wikidata.jsonl"):
        classes = [each.partition(",")[2] for each in item["instance_of"]]
        kinds = [kind for kind, pattern in WIKIDATA_TYPES.items() if any(re.search(pattern, each) for each in classes)]
        yield from ((kind, name) for kind in kinds[:1] for name in item["el"] + item["en"][:2])
    for place in records(folder / "places-world.jsonl"):
        yield from (("GPE" if place["layer"].startswith("admin") else "LOC", place[code]) for code in ("el", "en"))
    for place in records(folder / "places-greece-cyprus.jsonl"):
        yield from (("SETTLEMENT", name) for name in place["el"] or ())


def main(data):
    (HERE / "data").mkdir(exist_ok=True)
    names = {(kind, name) for kind, name in listed_names(data / "name-lists") if name and name[0].isupper()}
    kinds, texts = zip(*sorted(names), strict=True)
    table = pa.table({"name": texts, "type": kinds})
    pq.write_table(
        table, HERE / "data/name-lists.parquet", compression="zstd", compression_level=19, use_dictionary=["type"]
    )

    recipe = load_recipe(HERE / "recipe.yaml")
    articles = {each.url: each.whole for source in recipe.texts for each in read_texts(source, [data], recipe.language)}
    for name in ("articles", "hard-sentences", "dev"):
        documents = read_gold(data / "greek-names" / f"{name}.jsonl")
        lines = "".join(
            json.dumps(without_text(each, articles[each.url]), ensure_ascii=False) + "\n" for each in documents
        )
        (HERE / "data" / f"{name}{SUFFIX}.gz").write_bytes(gzip.compress(lines.encode(), mtime=0))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
