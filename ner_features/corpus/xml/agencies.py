"""What news agencies send: NITF, NewsML-G2 and NewsML 1."""

import base64
from collections.abc import Iterator

from ner_features.corpus.documents import Document
from ner_features.corpus.markup import Element, embedded_prose, local_name, one_line, prose
from ner_features.corpus.records import WHOLE_FILE, Item, Record, Skipped, guarded
from ner_features.corpus.vocabulary import plain_name, words
from ner_features.corpus.xml.parsing import XmlStream, first, line_of, without_namespaces, xpath

ITEMS = ("newsItem", "NewsItem", "nitf")
BECOMES_USABLE = "FutureStatus/@FormalName='Usable' or FutureStatus/@FormalName='usable'"
NOT_TEXT = ("picture", "photo", "graphic", "video", "audio", "animation")


def read_agency(document: Document) -> Iterator[Item]:
    """Every item of the three formats, whatever message or export wraps them."""
    stream = XmlStream(document)
    other_media = 0
    for element in stream.elements(*ITEMS):
        name = local_name(element)
        if name == "nitf" and next(element.iterancestors("{*}newsItem", "{*}NewsItem"), None) is not None:
            continue
        without_namespaces(element)
        read = {"nitf": nitf_item, "newsItem": newsml_g2, "NewsItem": newsml_1}[name]
        if item := guarded(line_of(element), read, element):
            yield item
        else:
            other_media += 1
        stream.release(element)
    if other_media:
        yield Skipped(WHOLE_FILE, f"{other_media} of its items are pictures, sound or video")


def nitf_item(item: Element) -> Record:
    record = nitf(item)
    return nitf_withdrawal(item, record) or record


def nitf(item: Element) -> Record:
    own_id = first(item, "head/docdata/doc-id/@id-string")
    issued = first(item, "head/docdata/date.issue/@norm", "head/docdata/date.release/@norm")
    return nitf_identity(item, own_id) | {
        "title": first(item, "body/body.head/hedline/hl1", "head/title"),
        "text": "\n\n".join(filter(None, map(prose, item.iterfind("body/body.content"))))
        or first(item, "body/body.head/abstract")
        or "",
        "published": first(item, "head/pubdata/@date.publication") or issued or first(item, ".//story.date/@norm"),
        "source": first(
            item,
            "head/pubdata/@name",
            "body/body.head/distributor",
            "head/docdata/doc.copyright/@holder",
            "head/docdata/doc-id/@regsrc",
        ),
        "section": first(item, "head/pubdata/@position.section", "head/tobject/tobject.subject/@tobject.subject.type"),
        "url": first(item, "head/pubdata/@ex-ref[starts-with(., 'http')]"),
        "page": first(item, "head/pubdata/@position.sequence"),
        "version": first(item, "head/docdata/du-key/@version"),
        "updated": issued,
        "status": first(item, "head/docdata/@management-status"),
        "embargo": first(item, "head/docdata/date.release/@norm"),
    }


def nitf_identity(item: Element, own_id: str | None) -> Record:
    """An id is unique only within the source that registered it."""
    registry = first(item, "head/docdata/doc-id/@regsrc")
    return {"id": own_id, "guid": f"{registry}:{own_id}" if registry and own_id else None}


def nitf_withdrawal(item: Element, record: Record) -> Record | None:
    """The withdrawal of another document, if that is what this one announces."""
    target = first(item, "head/docdata/@management-doc-idref")
    status = first(item, "head/docdata/@management-idref-status") or record["status"]
    if not target or plain_name(status or "") not in words("en", "withdrawn"):
        return None
    return nitf_identity(item, target) | {"source": record["source"], "updated": record["updated"], "withdrawn": True}


def newsml_g2(item: Element) -> Record | None:
    if (first(item, "itemMeta/itemClass/@qcode", "itemMeta/itemClass/@uri") or "").endswith(NOT_TEXT):
        return None
    title = first(item, "contentMeta/headline[not(@role)]", "contentMeta/headline", "contentSet//hl1", "contentSet//h1")
    # The members of a content set are renditions of the same text.
    renditions = (content_of(content, title) for content in xpath("contentSet/inlineXML|contentSet/inlineData")(item))
    provider = first(item, "itemMeta/provider/@qcode")
    status = first(item, "itemMeta/pubStatus/@qcode", "itemMeta/pubStatus/@uri") or ""
    return {
        "id": item.get("guid"),
        "guid": item.get("guid"),
        "title": title,
        "text": next(filter(None, renditions), None) or first(item, "contentMeta/description") or "",
        "published": first(item, "itemMeta/firstCreated", "contentMeta/contentCreated", "itemMeta/versionCreated"),
        "source": first(item, "itemMeta/provider/name", "itemMeta/provider/@literal")
        or (provider and provider.rpartition(":")[2])
        or first(item, "rightsInfo/copyrightHolder/name", "contentMeta/creditline", "itemMeta/provider/@uri"),
        "section": first(item, "contentMeta/subject/name"),
        "version": item.get("version", 1),
        "updated": first(item, "itemMeta/versionCreated"),
        "status": status.rpartition("/")[2],
        # An empty element is an embargo with no set end.
        "embargo": first(item, "itemMeta/embargoed") or item.find("itemMeta/embargoed") is not None,
    }


def newsml_1(item: Element) -> Record | None:
    names = [first(item, f"Identification/NewsIdentifier/{part}") for part in ("ProviderId", "DateId", "NewsItemId")]
    # The public identifier ends in the revision, so it is not the same for a correction.
    guid = ":".join(["urn:newsml", *filter(None, names)]) if names[2] else None
    title = first(item, ".//NewsLines/HeadLine", ".//hl1")
    status = first(item, "NewsManagement/Status/@FormalName")
    contents = text_contents(item)
    if not contents and xpath(".//ContentItem")(item) and plain_name(status or "") not in words("en", "withdrawn"):
        return None
    text = "\n\n".join(filter(None, (content_of(content, title) for content in contents)))
    return {
        "id": guid,
        "guid": guid,
        "title": title,
        # An update that only lists edits must not replace the article with an empty one.
        "text": text if item.find("Update") is None else None,
        "missing": "an Update that edits an earlier revision. Ask the agency for whole revisions.",
        "published": first(item, "NewsManagement/FirstCreated", "NewsManagement/ThisRevisionCreated") or names[1],
        "source": first(item, ".//Source/Party/@FormalName", ".//Provider/Party/@FormalName") or names[0],
        "version": first(item, "Identification/NewsIdentifier/RevisionId"),
        "updated": first(item, "NewsManagement/ThisRevisionCreated"),
        "status": status,
        "embargo": first(item, f"NewsManagement/StatusWillChange[{BECOMES_USABLE}]/DateAndTime"),
    }


def text_contents(item: Element) -> list[Element]:
    """The text parts of a NewsML 1 item: no captions, and one of each set of equivalents."""
    contents = []
    answered: set[Element] = set()
    for content in item.iter("DataContent"):
        medium = first(
            content, "ancestor::ContentItem[1]/MediaType/@FormalName", "ancestor::ContentItem[1]/MimeType/@FormalName"
        )
        role = first(content, "ancestor::NewsComponent[1]/Role/@FormalName") or ""
        if (medium or "").lower().startswith((*NOT_TEXT, "image")) or role.lower() == "caption":
            continue
        choices = xpath("ancestor::*[parent::NewsComponent/@EquivalentsList='yes']")(content)
        if not any(choice not in answered and choice.getparent() in answered for choice in choices):
            contents.append(content)
            answered.update(choices, (choice.getparent() for choice in choices))
    return contents


def content_of(content: Element, title: str | None) -> str:
    """The body of inline NITF, XHTML, escaped HTML or plain text, without a second copy of the headline."""
    if "base64" in (first(content, "@encoding", "parent::Encoding/@Notation") or "").lower():
        content.text = base64.b64decode(content.text or "").decode()
    if bodies := xpath(".//body.content")(content):
        return "\n\n".join(filter(None, map(prose, bodies)))
    for header in xpath(".//body/header[h1]")(content):
        header.clear(keep_tail=True)
    text = embedded_prose(content)
    opening, _, rest = text.partition("\n")
    return rest.lstrip() if one_line(opening) == title else text
