"""A tagger for tests of publishing: every capitalised word is a person."""

import re
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pyarrow as pa

from ner_features.schemas import FOUND, SHORT_FORMS
from ner_features.text.page_text import PageText
from ner_features.text.rules import installed_rules

PAGE_TEXT = PageText(installed_rules("el"))


def blanked(text, stretches):
    for stretch in stretches:
        start, end = stretch["start_char"], stretch["end_char"]
        text = text[:start] + " " * (end - start) + text[end:]
    return text


class Tagger:
    language = "el"
    articles_tagged = 0

    def __init__(self, files):
        self.files = files
        self.model_id = files["model"].decode()
        self.gazetteer_id = files["gazetteer"].decode() if "gazetteer" in files else None

    def pack(self):
        return dict(self.files)

    @classmethod
    def unpack(cls, files):
        return cls(files)

    def page_text(self, articles):
        return PAGE_TEXT.stretches(articles["text"].combine_chunks())

    def tag_articles(self, articles, any_language=False):
        Tagger.articles_tagged += len(articles)
        rows = articles.select(["title", "text"]).to_pylist()
        if "untagged" in articles.column_names:
            for row, stretches in zip(rows, articles["untagged"].to_pylist(), strict=True):
                row["text"] = row["text"] and blanked(row["text"], stretches or [])
        greek = [bool(re.search("[α-ω]", f"{row['title']}{row['text']}")) for row in rows]
        found = [
            {
                "row": place,
                "field": field,
                "sentence": 0,
                "start_char": word.start(),
                "end_char": word.end(),
                "surface": word[0],
                "type": "PERSON",
                "entity_key": f"{self.model_id}:{word[0].lower()}",
                "name": word[0],
                "gazetteer_id": self.gazetteer_id,
                "confidence": 1.0,
            }
            for place, row in enumerate(rows)
            for field, text in row.items()
            for word in re.finditer(r"\b[Α-ΩA-Z]\w+", text or "")
            if greek[place] or any_language
        ]
        return SimpleNamespace(
            mentions=pa.Table.from_pylist(found, FOUND),
            short_forms=SHORT_FORMS.empty_table(),
            word_count=np.array([len((row["text"] or "").split()) for row in rows], np.int32),
            in_language=np.array(greek, bool),
        )


def load(model="el", gazetteer=None):
    files = {"model": (Path(model) / "model").read_bytes() if Path(model).is_absolute() else model.encode()}
    return Tagger(files | ({"gazetteer": Path(gazetteer).read_bytes()} if gazetteer else {}))
