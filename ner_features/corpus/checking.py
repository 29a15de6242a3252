"""From a record as its file gives it to a row of RECORDS, or to the reason why it cannot be one."""

from typing import Any

from ner_features.corpus import publication
from ner_features.corpus.dates import date_reader
from ner_features.corpus.markup import readable
from ner_features.corpus.mojibake import repaired, repaired_label
from ner_features.corpus.records import BadInput, Record, Refusal, SetAside, too_long
from ner_features.corpus.settings import InputSettings
from ner_features.corpus.values import as_count, as_label, as_mark, as_prose, unwrapped
from ner_features.schemas import Status
from ner_features.urls import host_of, is_url

# The most characters in each label. Every mention repeats its article's id and source.
LABEL_CHARS = {"id": 2000, "guid": 2000, "url": 4000, "source": 500, "section": 2000}

CheckedRow = tuple[Any, ...]


class Checker:
    """Checks the records of one file, and counts what it has taken."""

    def __init__(self, uri: str, settings: InputSettings) -> None:
        self.uri = uri
        self.settings = settings
        self.dates = date_reader(settings)
        self.chars = 0
        self.unreadable_dates = 0

    def row(self, record: Record, position: str) -> CheckedRow | Refusal | SetAside:
        if code := publication.http_error(record):
            return SetAside(position, f"a capture with the error status {code}")
        if "post_type" in record and (kind := publication.wordpress_furniture(record)):
            return SetAside(position, f"not an article: its WordPress type is {kind}")
        dates = date_reader(self.settings, record["day_order"].day_first) if "day_order" in record else self.dates
        status, release = publication.status_of(record, self.settings.language, dates)

        labels = []
        for field, most in LABEL_CHARS.items():
            label = as_mark(record[field]) if field in record else None
            if label and len(label) > most:
                return Refusal(position, f"its {field} has {len(label):,} characters, and the limit is {most:,}.")
            labels.append(label)
        own_id, guid, url, source, section = labels
        source, section = source and repaired_label(source), section and repaired_label(section)
        url = url if url and is_url(url) else None

        title, text = _title(record.get("title")), as_prose(record.get("text"))
        chars = len(text or "") + len(title or "")
        if chars > self.settings.limits.article_chars:
            return too_long(position, self.settings.limits.article_chars)
        title, text = self._readable(title, record) or None, self._readable(text, record)
        is_empty = not title and (not text or text.isspace())
        if status == Status.WITHDRAWN and is_empty and not (own_id or guid or url):
            return Refusal(position, "a withdrawal with no id, GUID or URL.")
        if status == Status.PUBLISHED or release:
            if text is None:
                return Refusal(position, _why_no_text(record))
            if is_empty and not url:
                return Refusal(position, "no text: the title and the text are both empty.")
            if is_empty:
                return SetAside(position, "an empty capture")
        self.chars += chars + sum(map(len, filter(None, labels)))

        published = None
        if (printed := unwrapped(record.get("published"))) is not None:
            published = dates.day(printed)
            self.unreadable_dates += published is None and as_mark(printed) is not None and type(printed) is not bool
        page = as_count(record["page"], 32) if "page" in record else None
        version = as_count(record["version"], 64) if "version" in record else None
        updated = dates.instant(unwrapped(record["updated"])) if "updated" in record else None
        captured = dates.instant(record["captured"]) if "captured" in record else None
        article = (own_id, guid, url, source or host_of(url) or None, section, title, text, published, page)
        return (*article, version, updated, captured, status, release, record.get("given_tokens"), self.uri, position)

    def _readable(self, text: str | None, record: Record) -> str | None:
        """Without mojibake, and without the HTML that a table's cell may hold. Other readers deal with their own."""
        if not text:
            return text
        if "layout" in record:
            text = readable(text, self.settings.limits.html_tags)
        mended = repaired(text)
        if "given_tokens" in record and len(mended) != len(text):
            raise BadInput("its words were decoded wrongly. Set `encoding`, or export it again as UTF-8.")
        return mended


def _title(value: Any) -> str | None:
    title = value if value is None or type(value) is str else as_prose(value) or as_label(value)
    return None if not title or title.isspace() or title in ("NULL", "\\N") else title


def _why_no_text(record: Record) -> str:
    if record.get("text") is not None:
        return f"the text is not a string (found: {type(record['text']).__name__}). Set fields.text in your config."
    return record.get("missing", "no text: it is null.")
