"""RSS 0.9 to 2.0, and Atom with its tombstones."""

from collections.abc import Iterator
from urllib.parse import urljoin

from ner_features.corpus.documents import Document
from ner_features.corpus.markup import Element, embedded_prose, local_name, one_line
from ner_features.corpus.records import Item, Record, guarded
from ner_features.corpus.xml.parsing import XmlStream, line_of
from ner_features.urls import host_of

# Extensions whose `title`, `content` and `summary` describe an attachment.
ATTACHMENTS = ("{http://search.yahoo.com/mrss", "{http://www.itunes.com/")
Children = dict[str, list[Element]]


def read_feed(document: Document) -> Iterator[Item]:
    stream = XmlStream(document)
    feed_title = feed_link = None
    holder = None
    for element in stream.elements("item", "entry", "deleted-entry"):
        parent = element.getparent()
        if parent is not None and local_name(parent) not in ("channel", "feed", "RDF", "rss"):
            continue
        if parent is not holder:
            holder = parent
            # In RSS 1.0 the channel stands beside its items.
            feed = children(next(parent.iterchildren("{*}channel"), parent))
            feed_title, feed_link = value(feed, "title"), link(feed)
        if item := guarded(line_of(element), feed_item, element, feed_title, feed_link):
            yield item
        stream.release(element)


def feed_item(element: Element, feed_title: str | None, feed_link: str | None) -> Record:
    fields = children(element)
    if local_name(element) == "deleted-entry":
        record = {"id": element.get("ref"), "updated": element.get("when"), "withdrawn": True}
    else:
        record = entry(fields)
        record["url"] = absolute(record["url"], element, feed_link)
    if (own_id := record["id"]) is not None:
        # A bare number is unique only within its own feed.
        record["guid"] = own_id if ":" in own_id else f"{feed_link or feed_title}#{own_id}"
    return record | {"source": feed_title}


def absolute(url: str | None, item: Element, feed_link: str | None) -> str | None:
    """A relative link starts from `xml:base`, and that from the feed's own link."""
    if not url or (host_of(url) and not url.startswith("//")):
        return url
    base = urljoin(feed_link or "", item.base or "")
    return urljoin(base, url) if host_of(base) else url


def entry(fields: Children) -> Record:
    guid = value(fields, "guid", "id")
    is_link = any(tag.get("isPermaLink") != "false" for tag in fields.get("guid", []))
    bodies = (
        tag for name in ("encoded", "full-text", "content", "description", "summary") for tag in fields.get(name, [])
    )
    categories = fields.get("category", [])
    return {
        "id": guid,
        "url": link(fields) or (guid if guid and is_link and guid.startswith("http") else None),
        "title": value(fields, "title"),
        "text": next(filter(None, map(content, bodies)), ""),
        "section": value(fields, "category", "subject") or (categories[0].get("term") if categories else None),
        "published": value(fields, "pubDate", "published", "issued", "date", "created", "updated", "modified"),
        "updated": value(fields, "updated", "modified", "post_modified"),
        "post_type": value(fields, "post_type"),
        "status": "private" if value(fields, "post_password") else value(fields, "status"),
        "draft": next((control.findtext("{*}draft") for control in fields.get("control", ())), None),
    }


def children(element: Element) -> Children:
    found: Children = {}
    for child in element:
        name = local_name(child)
        if not child.tag.startswith(ATTACHMENTS):
            found.setdefault(name, []).append(child)
    return found


def content(element: Element) -> str:
    """Atom can say that what looks like markup is only text."""
    return (element.text or "").strip() if element.get("type") == "text" else embedded_prose(element)


def value(fields: Children, *names: str) -> str | None:
    for name in names:
        for element in fields.get(name, ()):
            if text := one_line(content(element)):
                return text
    return None


def link(fields: Children) -> str | None:
    for element in fields.get("link", ()):
        if element.get("rel", "alternate") == "alternate" and (url := one_line(element.get("href") or element.text)):
            return url
    return None
