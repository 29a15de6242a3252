"""Web addresses: which values are one, and which of them name the same page."""

import re
from urllib.parse import unquote

URL = re.compile(
    r"(?:[a-z][a-z\d+.-]*://(?:[^/@\s]*@)?|//|(?=www\.|[\w.-]+\.[a-z]{2,}/))"
    r"(?:www\.)?(?P<host>[^/:?#\s]+)(?::\d*)?(?P<path>/[^?#]*)?(?:\?(?P<query>[^#]*))?(?:#(?P<fragment>.*))?",
    re.IGNORECASE,
)
# courlan takes cid=7 or gameid=7 for a tracker, where many sites number their pages so.
PAGE_NUMBER = re.compile(r"[a-z]*(?<!cl)id=\d+", re.IGNORECASE)


def is_url(value: str) -> bool:
    """An address with a host, or a path from its site's root."""
    return value.startswith("/") or URL.fullmatch(value) is not None


def host_of(url: str | None) -> str:
    """In small letters and without www; empty if there is none."""
    parts = URL.fullmatch(url or "")
    return parts["host"].lower() if parts else ""


def page_of(url: str | None) -> str:
    """The same for all spellings of one page's address. Empty for a home page, which many articles give as theirs."""
    parts = URL.fullmatch(url or "") or URL.fullmatch(f"//site{url}" if url and url.startswith("/") else "")
    if not parts:
        return ""
    page = unquote(parts["path"] or "").rstrip("/")
    if parts["query"] and (query := _without_trackers(parts["query"])):
        page += f"?{query}"
    if (parts["fragment"] or "").startswith(("!", "/")):  # the route of a single-page site
        page += f"#{parts['fragment']}"
    return page and parts["host"].lower() + page


def _without_trackers(query: str) -> str:
    from courlan.clean import clean_query  # slow to import, and most addresses have no query

    parameters = query.replace("&amp;", "&").split("&")
    kept = (one if PAGE_NUMBER.fullmatch(one) else clean_query(one, strict=False) for one in parameters)
    return "&".join(sorted(filter(None, kept)))
