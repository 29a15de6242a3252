"""Small data sets, tagged by the bundled model with no JVM. Each is made once, so tests must not change them."""

import json
from pathlib import Path

import pandas as pd

from ner_features.pipelines.in_process import InProcess
from ner_features.pipelines.models import Choice
from ner_features.pipelines.tag import tag

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples" / "articles"

SCRIPT = "</script><img src=x onerror=\"document.title='ran'\">"
ODD_NAME = f"=Ζέφυρος() [red]{SCRIPT}\x1b[2J %{{x}}"
ODD_SOURCE = f"@o'brien; +1 {SCRIPT}"
ODD_RECORDS = [
    {
        "id": number,
        "url": "javascript:document.title='ran'",
        "source": source,
        "section": f"-{source}",
        "date": f"2024-03-{number * 9 + 1:02}",
        "text": f"-😀 Ο Νίκος Παπαδάκης είδε {number} φορές την Ζεφυρία {SCRIPT}\x1b]0;x\x07 [/bold] στην Αθήνα",
    }
    for number, source in enumerate([ODD_SOURCE, ODD_SOURCE, "<b>www.plain.example</b>"])
]

# What may be typed, and the name that must come first in the examples.
SEARCHES = {
    "Νίκος Σταθογιάννης": "Νίκος Σταθογιάννης",
    "του Νίκου Σταθογιάννη": "Νίκος Σταθογιάννης",
    "σταθογιαννη": "Νίκος Σταθογιάννης",
    "Ν.Σταθογιάννης": "Νίκος Σταθογιάννης",
    "κ. Σταθογιάννη": "Νίκος Σταθογιάννης",
    "Ε. Βαρδαλ": "Ελένη Βαρδαλάκη",
    "ΘΕΣΣΑΛΟΝΙΚΗΣ": "Θεσσαλονίκη",
    "  θεσσαλ ": "Θεσσαλονίκη",
    "Aθηνών": "Αθήνα",
    "Αθη\u0301\u00adνας": "Αθήνα",
    "Ἀθῆναι": "Αθήνα",
    "Βρυξελλών": "Βρυξέλλες",
    "Η.Π.Α.": "ΗΠΑ",
    "ηνωμενων πολιτειων": "ΗΠΑ",
    "ΠΑ.Ο.Κ": "ΠΑΟΚ",
    "EMY": "ΕΜΥ",
    "ε.ε.": "Ευρωπαϊκή Ένωση",
    "ευρωπαικης ενωσης": "Ευρωπαϊκή Ένωση",
    "Κομισιόν": "Ευρωπαϊκή Επιτροπή",
    "τραπεζα επενδυσεων": "Ευρωπαϊκή Τράπεζα Επενδύσεων",
    "Ελλάδος": "Ελλάδα",
    "«Γαλλίας» (.*": "Γαλλία",
}


def once(make):
    made = []

    def dataset(tmp_path_factory):
        if not made:
            made.append(make(tmp_path_factory))
        return made[0]

    return dataset


def tagged(folder, records, **choice):
    inbox = folder / "inbox"
    inbox.mkdir(parents=True, exist_ok=True)
    lines = "".join(json.dumps(record) + "\n" for record in records)
    (inbox / f"{len(list(inbox.iterdir()))}.jsonl").write_text(lines)
    tag([str(inbox)], str(folder / "out"), InProcess(), Choice(**choice))
    return folder / "out"


@once
def examples(tmp_path_factory):
    """examples/articles, with topics learnt from their own sections."""
    from ner_features.topics.examples import Examples
    from ner_features.topics.training import train

    folder = tmp_path_factory.mktemp("examples")
    records = [json.loads(line) for path in sorted(EXAMPLES.glob("*.jsonl")) for line in path.read_bytes().splitlines()]
    train(Examples([one["text"] for one in records], [one["section"] for one in records])).save(folder / "topics")
    return tagged(folder, records, topics=str(folder / "topics"))


@once
def odd(tmp_path_factory):
    """Text that a page, spreadsheet or terminal might run, in every field and in the data set's path."""
    folder = tmp_path_factory.mktemp("odd") / 'it\'s "a" source=x'
    folder.mkdir()
    names = [{"name": ODD_NAME, "type": "ORG", "aliases": "Ζεφυρία|Όμιλος Δυτικών Ανέμων"}]
    (folder / "names.json").write_text(json.dumps(names))
    return tagged(folder, ODD_RECORDS, gazetteer=str(folder / "names.json"))


def mention_table(dataset):
    """Mentions beside their articles, read with none of our code."""
    articles = pd.read_parquet(dataset / "articles", columns=["article_id", "title", "text", "section", "topic"])
    mentions = pd.read_parquet(dataset / "mentions").merge(articles, on="article_id")
    mentions["month"] = mentions.published.map(lambda day: day.replace(day=1), na_action="ignore")
    links = pd.read_parquet(dataset / "entity_links", columns=["entity_key", "type", "month", "entity_id"])
    return mentions.merge(links, "left", ["entity_key", "type", "month"])


def entity(dataset, key):
    """As `find` gives it."""
    links = pd.read_parquet(dataset / "entity_links")
    return {"entity": links[links.entity_key == key].entity_id.iloc[0], "entity_key": key}
