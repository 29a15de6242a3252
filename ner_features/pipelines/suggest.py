"""`suggest`: from an archive to the sentences that are most worth labelling. It needs no Spark."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ner_features.corpus import InputSettings
from ner_features.errors import UserError
from ner_features.tagger import Tagger
from ner_features.training.annotations import Span
from ner_features.training.suggesting import Sentence, Suggester
from ner_features.training.texts import read_inputs


class Suggested(NamedTuple):
    """What a run read and wrote."""

    articles: int
    refused: int  # records and files that could not be read
    sentences: int


def suggest(inputs: Sequence[str], output: Path, tagger: Tagger, count: int, settings: InputSettings) -> Suggested:
    _check_output(output)
    suggester, articles, refused = Suggester(tagger, count), 0, 0
    for batch in read_inputs(inputs, settings):
        suggester.read(batch.records.select(["title", "text", "url"]))
        articles, refused = articles + len(batch.records), refused + len(batch.refusals)
    if not articles:
        raise UserError(f"{', '.join(inputs)}: no article could be read. `tag` lists what is wrong with each file.")
    chosen = suggester.choose()
    if not chosen:
        raise UserError(
            f"the model is unsure of no new sentence in these {articles:,} articles, so nothing was written."
        )
    spans: list[list[Span]] = [[] for _ in chosen]
    for mention in tagger.tag([each.text for each in chosen], any_language=True, tag_page_text=True).to_pylist():
        spans[mention["row"]].append(Span(mention["start_char"], mention["end_char"], mention["type"]))
    if output.suffix == ".json":
        tasks = [_label_studio_task(each, found, tagger.model_id) for each, found in zip(chosen, spans, strict=True)]
        content = json.dumps(tasks, ensure_ascii=False, indent=1) + "\n"
    else:
        rows = ({"text": each.text, "label": found, "url": each.url} for each, found in zip(chosen, spans, strict=True))
        content = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
    try:
        output.write_text(content, "utf-8")
    except OSError as error:
        raise UserError(f"{output}: {error.strerror}.") from error
    return Suggested(articles, refused, len(chosen))


def _check_output(output: Path) -> None:
    """Before the archive is read, not after it."""
    if output.suffix not in (".json", ".jsonl"):
        raise UserError(f"{output}: name it .jsonl for doccano, or .json for Label Studio.")
    if output.exists():
        raise UserError(f"{output}: is there already, and may hold labels. Choose another name.")
    if not output.parent.is_dir():
        raise UserError(f"{output.parent}: no such folder.")


def _label_studio_task(sentence: Sentence, spans: list[Span], model_id: str) -> dict[str, Any]:
    """For Label Studio's own template for named entities, whose parts are called `label` and `text`."""
    result = [
        {
            "from_name": "label",
            "to_name": "text",
            "type": "labels",
            "value": {"start": start, "end": end, "text": sentence.text[start:end], "labels": [kind]},
        }
        for start, end, kind in spans
    ]
    data = {"text": sentence.text, "url": sentence.url}
    return {"data": data, "predictions": [{"model_version": model_id, "result": result}]}
