"""Entity types as analysts group them."""

GROUPS = {"people": ("PERSON", "PER"), "organisations": ("ORG",), "places": ("GPE", "LOC")}
DATES = ("DATE", "TIME")
AMOUNTS = ("CARDINAL", "ORDINAL", "PERCENT", "MONEY", "QUANTITY")
# An SQL condition on a row of mentions or entity_days.
IS_NAME = f"type NOT IN {(*DATES, *AMOUNTS)}"


def group_of(entity_type: str) -> str:
    """One of GROUPS, or "dates", "amounts" or "others": what a mention is coloured by."""
    groups = {**GROUPS, "dates": DATES, "amounts": AMOUNTS}
    return next((group for group, types in groups.items() if entity_type.upper() in types), "others")
