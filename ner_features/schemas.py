"""The Arrow schemas that the parts of the product hand to each other."""

from enum import StrEnum

import pyarrow as pa


class Status(StrEnum):
    """Whether a record may be published."""

    PUBLISHED = "published"
    WITHDRAWN = "withdrawn"
    PRIVATE = "private"
    DRAFT = "draft"
    SCHEDULED = "scheduled"
    EMBARGOED = "embargoed"
    LOST = "lost"  # only in a data set's history: its file was damaged, and it is awaited again


# Tokens that came with the input. Offsets are code points into `text`; `pos` is a UD tag, and
# `morphology` is UD features limited to Case, Gender and Number ("Case=Gen|Gender=Masc|Number=Sing").
GIVEN_TOKENS = pa.list_(
    pa.struct(
        [
            ("start_char", pa.int32()),
            ("end_char", pa.int32()),
            ("sentence", pa.int32()),
            ("pos", pa.string()),
            ("morphology", pa.string()),
            ("lemma", pa.string()),
        ]
    )
)

# Stretches of a text that are not tagged, in order and in code points: teaser, credit, header or footer.
STRETCHES = pa.list_(pa.struct([("start_char", pa.int32()), ("end_char", pa.int32()), ("reason", pa.string())]))

ACRONYM_MARK = " (acronym)"  # ends the key of an acronym that also spells a word
UNDATED = -1_000_000  # the month of articles with no date; the others count from January 1970

# What a reader makes of one record. All but `status`, `input_file` and `position` may be null.
RECORDS = pa.schema(
    [
        ("id", pa.string()),
        ("guid", pa.string()),
        ("url", pa.string()),
        ("source", pa.string()),
        ("section", pa.string()),
        ("title", pa.string()),
        ("text", pa.string()),
        ("published", pa.date32()),
        ("page", pa.int32()),
        ("version", pa.int64()),
        ("updated", pa.timestamp("us", "UTC")),
        ("captured", pa.timestamp("us", "UTC")),  # by a crawler, which says nothing of when the page was edited
        ("status", pa.string()),
        ("release", pa.timestamp("us", "UTC")),  # the end of its embargo
        ("given_tokens", GIVEN_TOKENS),
        ("input_file", pa.string()),
        ("position", pa.string()),
    ]
)

# A record or file that a reader could not take.
REFUSALS = pa.schema([("input_file", pa.string()), ("position", pa.string()), ("reason", pa.string())])

# What the tagger finds. `row` is the place of the article in the batch that it was given.
FOUND = pa.schema(
    [
        ("row", pa.int32()),
        ("field", pa.string()),
        ("sentence", pa.int32()),
        ("start_char", pa.int32()),
        ("end_char", pa.int32()),
        ("surface", pa.string()),
        ("type", pa.string()),
        ("entity_key", pa.string()),
        ("name", pa.string()),
        ("gazetteer_id", pa.string()),
        ("confidence", pa.float32()),
        ("date_value", pa.string()),
    ]
)

# An acronym or a short form that an article uses for a longer name: its own key, and the one that its mentions got.
SHORT_FORMS = pa.schema([*map(FOUND.field, ["row", "type", "name", "entity_key"]), ("short_key", pa.string())])
