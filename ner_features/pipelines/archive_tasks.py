"""What a worker does for the facts of the archive: each task reads small rows, applies `archive`, and stages files."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ner_features.archive import counting, linking, rulings
from ner_features.archive.sql import query
from ner_features.dataset.manifest import Part, Period, Ruling
from ner_features.dataset.periods import overlap, parts_with, plan_periods, reaches, read_months
from ner_features.dataset.staging import Staging, new_name, published
from ner_features.dataset.tables import (
    ARTICLE_KEYS_FOLDER,
    LINKS,
    NAME_COUNTS,
    NAMES,
    NAMES_FOLDER,
    OUTLINES_FOLDER,
    SCHEMAS,
    concat,
)
from ner_features.pipelines.annotating import make_room


class Survey(NamedTuple):
    """What was staged of a period, before its names are linked."""

    months: range
    name: str
    blocks: int  # how many have changed


class Linked(NamedTuple):
    file: str
    months: list[int]  # those in which a link is new


@dataclass(frozen=True)
class ArchiveJob:
    """What all tasks of a stage have in common. The later fields are filled in as the stages go."""

    staging: Staging
    language: str
    parts: tuple[Part, ...]
    stored: tuple[Period, ...] = ()  # those whose links still hold
    rulings: tuple[Ruling, ...] = ()
    surveys: dict[range, Survey] = field(default_factory=dict)
    link_files: tuple[str, ...] = ()

    def unsettled(self) -> set[range]:
        """The periods that are new, or were linked with another reach."""
        before = reaches([period.months for period in self.stored])
        return {one for one, reach in reaches(plan_periods(self.parts)).items() if before.get(one) != reach}

    def of_parts(self, table: str, months: range) -> pa.Table:
        files = [self.staging.find(part, table) for part in parts_with(self.parts, months)]
        return read_months(self.staging.folder, SCHEMAS[table], files, months)

    def stored_names(self, months: range) -> pa.Table:
        files = [published(one.name, NAMES_FOLDER) for one in self.stored if overlap(one.months, months)]
        return read_months(self.staging.folder, NAMES, files, months)

    def name_counts(self, months: range) -> pa.Table:
        if months in self.surveys:
            return self.read(self.surveys[months].name, "counts")
        return self.stored_names(months).select(NAME_COUNTS.names)

    def read(self, name: str, table: str, columns: list[str] | None = None) -> pa.Table:
        return self.staging.folder.read_table(self.staging.find(name, table), columns)

    def write(self, name: str, table: str, rows: pa.Table, schema: pa.Schema | None = None) -> None:
        schema = schema or SCHEMAS[table]
        self.staging.folder.write_tables(
            self.staging.file(name, table), schema, [rows.select(schema.names).cast(schema)]
        )


def find_page_text(job: ArchiveJob, months: range) -> pa.Table:
    from ner_features.archive import edges  # with numba, which the driver has no use for

    return edges.repeated_passages(job.of_parts(OUTLINES_FOLDER, months))


def survey_period(job: ArchiveJob, months: range) -> Survey:
    from ner_features.archive import stories

    make_room()
    name = new_name()
    outlines = job.of_parts(OUTLINES_FOLDER, range(months.start - 1, months.stop))  # a story may begin the month before
    copies = stories.stories_of(outlines)
    outlines, copies = (rows.filter(pc.greater_equal(rows["month"], months.start)) for rows in (outlines, copies))
    job.write(name, "stories", copies)
    job.write(name, "source_days", counting.source_days(outlines))

    counts = counting.count_names(job.of_parts(ARTICLE_KEYS_FOLDER, months), job.language)
    counts = counts.select(NAME_COUNTS.names).cast(NAME_COUNTS)
    before = job.stored_names(months).select(NAME_COUNTS.names)
    if months in job.unsettled():
        blocks = counting.changed_blocks(concat(NAME_COUNTS, [before, counts]), NAME_COUNTS.empty_table())
    else:
        blocks = counting.changed_blocks(before, counts)
    job.write(name, "counts", counts, NAME_COUNTS)
    job.write(name, "blocks", blocks, pa.schema([NAME_COUNTS.field("block")]))
    return Survey(months, name, len(blocks))


def link_blocks(job: ArchiveJob, task: tuple[list[range], int, int]) -> Linked:
    """Link one share of the changed blocks, through all the periods. Only the links that are new are staged."""
    make_room()
    periods, share, shares = task
    changed = pa.concat_tables(job.read(survey.name, "blocks") for survey in job.surveys.values())
    blocks = query(f"SELECT DISTINCT block FROM changed WHERE hash(block) % {shares} = {share}", changed=changed)
    wanted = blocks["block"].combine_chunks().cast(pa.string())

    def of_blocks(rows: pa.Table) -> pa.Table:
        return rows.filter(pc.is_in(rows["block"], wanted))

    before = [of_blocks(job.stored_names(months)) for months in periods]
    counts = [
        of_blocks(job.name_counts(months)) if months in job.surveys else stored.select(NAME_COUNTS.names)
        for months, stored in zip(periods, before, strict=True)
    ]
    reach = np.repeat(list(reaches(periods).values()), list(map(len, counts)))
    names = concat(NAME_COUNTS, counts).append_column("reach", pa.array(reach, pa.int32()))
    links = linking.link(names, rulings.as_table(job.rulings), job.language)
    old = concat(NAMES, before).select(LINKS.names)
    new = query("FROM links EXCEPT FROM old", LINKS, links=links.select(LINKS.names), old=old).sort_by("month")
    name = new_name()
    job.write(name, "links", new, LINKS)
    return Linked(job.staging.file(name, "links"), pc.unique(new["month"]).to_pylist())


def finish_period(job: ArchiveJob, months: range) -> Period:
    """Stage the period's files, with its links as they now are."""
    make_room()
    name = new_name()
    unchanged = (
        job.surveys[months] if months in job.surveys else next(one for one in job.stored if one.months == months)
    )
    for table in ("stories", "source_days"):
        job.write(name, table, job.read(unchanged.name, table))

    names = query(
        """
        WITH links AS (FROM new UNION ALL FROM old ANTI JOIN new USING (month, entity_key, type))
        SELECT counts.*, entity_id, entity_type, reason FROM counts LEFT JOIN links
            ON (links.month, links.entity_key, links.type) = (counts.month, counts.entity_key, counts.type)
           AND stands_for IS NULL
        """,
        NAMES,
        counts=job.name_counts(months),
        new=read_months(job.staging.folder, LINKS, job.link_files, months),
        old=_without_short_forms(job.stored_names(months)).select(LINKS.names),
    ).sort_by("month")
    days = counting.entity_days(job.of_parts(ARTICLE_KEYS_FOLDER, months), names)
    job.write(name, NAMES_FOLDER, names)
    job.write(name, "entity_links", counting.entity_links(names))
    job.write(name, "entity_days", days.sort_by("published"))
    return Period(name=name, first_month=months.start, end_month=months.stop, names=len(names))


def list_entities(job: ArchiveJob, task: tuple[list[str], int, int]) -> str:
    """Stage one share of the entities of all these periods."""
    periods, share, shares = task
    columns = ["entity_id", "entity_key", "type", "entity_type", "reason", "name", "gazetteer_id", "articles"]
    tables = (job.read(period, NAMES_FOLDER, columns) for period in periods)
    if shares > 1:
        tables = (query(f"FROM rows WHERE hash(entity_id) % {shares} = {share}", rows=rows) for rows in tables)
    name = new_name()
    job.write(name, "entities", counting.entities(pa.concat_tables(tables), job.language))
    return name


def _without_short_forms(names: pa.Table) -> pa.Table:
    return names.filter(names["stands_for"].is_null())
