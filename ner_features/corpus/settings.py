"""What users can set about their input."""

from typing import Literal
from zoneinfo import ZoneInfo

from lxml import etree
from pydantic import Field, PositiveInt, field_validator, model_validator

from ner_features.config import Settings

FieldName = Literal[
    "id", "guid", "url", "source", "section", "title", "text", "published", "page", "version", "updated", "withdrawn",
    "status", "visibility", "draft", "private", "embargo", "http_status", "post_type",
]  # fmt: skip


class Limits(Settings):
    """Past one of these, a record or file is refused."""

    article_chars: PositiveInt = 20_000_000
    decompression_ratio: PositiveInt = 200
    # Small files can be very repetitive and still harmless, so the ratio applies only above this size.
    decompression_floor_bytes: PositiveInt = 100_000_000
    archive_depth: PositiveInt = 4
    json_values: PositiveInt = 2_000_000
    xml_tags: PositiveInt = 1_000_000
    html_tags: PositiveInt = 100_000
    markdown_chars: PositiveInt = 1_000_000
    workbook_bytes: PositiveInt = 300_000_000

    @property
    def record_bytes(self) -> int:
        """Room for the longest article with every character escaped, and for its other fields."""
        return 6 * self.article_chars + 1_000_000


class XmlLayout(Settings):
    """Where the articles are in XML of the user's own kind. Names are written without namespaces."""

    root: str | None = None
    record: str = Field(pattern=r"^(//)?[\w.-]+(/[\w.-]+)*$|^(/[\w.-]+)+$")
    fields: dict[FieldName, str]

    @model_validator(mode="after")
    def check_paths(self) -> "XmlLayout":
        if "text" not in self.fields:
            raise ValueError("fields.text is required")
        for name, path in self.fields.items():
            try:
                etree.XPath(path)(etree.Element("record"))
            except etree.XPathError as error:
                raise ValueError(f"fields.{name}: {path!r} is not an XPath without prefixes ({error})") from error
        return self


class InputSettings(Settings):
    """How files become articles. The defaults need no change for the formats in docs/input.md."""

    language: str = "el"
    time_zone: str | None = None
    day_first: bool | None = None
    encoding: str | None = None
    fields: dict[FieldName, str | None] = Field(default_factory=dict)
    xml: list[XmlLayout] = Field(default_factory=list)
    limits: Limits = Limits()

    @field_validator("time_zone")
    @classmethod
    def check_time_zone(cls, name: str | None) -> str | None:
        try:
            ZoneInfo(name or "UTC")
        except (KeyError, OSError) as error:
            raise ValueError(f"{name!r} is not a time zone such as Europe/Athens") from error
        return name

    @field_validator("encoding")
    @classmethod
    def check_encoding(cls, name: str | None) -> str | None:
        try:
            "".encode(name or "utf-8")
        except LookupError as error:
            raise ValueError(f"{name!r} is not an encoding such as windows-1253") from error
        return name
