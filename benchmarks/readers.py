"""Each reader's speed on one core, and its peak memory.

    python benchmarks/readers.py data/greek-news/articles.jsonl
    python benchmarks/readers.py data/greek-news/articles.jsonl --only CSV --only Excel

Writes the same articles in every format, and reads each in a new process. MB/s counts the bytes of the file, or of
its content where it is compressed.
"""

import csv
import gzip
import io
import json
import multiprocessing
import resource
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle, islice
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

import click

Article = dict[str, str]


def words(article: Article, shape: str) -> str:
    return "".join(shape.format(text=escape(word), quoted=quoteattr(word)) for word in article["text"].split())


def page(article: Article) -> str:
    menu = "".join(f'<li><a href="/{number}">Ενότητα {number}</a></li>' for number in range(200))
    return (
        f"<html><head><title>{escape(article['title'])}</title></head><body><nav><ul>{menu}</ul></nav>"
        f"<article><h1>{escape(article['title'])}</h1><p>{escape(article['text'])}</p></article></body></html>"
    )


def capture(article: Article) -> str:
    response = f"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n{page(article)}"
    return (
        f"WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: {article['url']}\r\n"
        f"Content-Length: {len(response.encode())}\r\n\r\n{response}\r\n\r\n"
    )


def csv_row(article: Article) -> str:
    row = io.StringIO()
    csv.writer(row).writerow(article[field] for field in ("url", "date", "title", "text"))
    return row.getvalue()


def json_line(article: Article) -> str:
    return json.dumps(article, ensure_ascii=False) + "\n"


def paragraphs(article: Article) -> str:
    return "".join(f"<p>{escape(sentence)}.</p>" for sentence in article["text"].split(". "))


def filled(shape: str) -> Callable[[Article], str]:
    return lambda article: shape.format(**{field: escape(value) for field, value in article.items()})


def alto_page(article: Article) -> str:
    strings = words(article, '<String CONTENT={quoted} HPOS="10" VPOS="10" WIDTH="90" HEIGHT="12"/><SP/>')
    return f'<Page PHYSICAL_IMG_NR="1"><TextBlock ID="b"><TextLine>{strings}</TextLine></TextBlock></Page>'


def page_xml(article: Article) -> str:
    line = '<TextLine><Coords points="1,1 9,1 9,9 1,9"/><TextEquiv><Unicode>{text}</Unicode></TextEquiv></TextLine>'
    return f"<PcGts><Page><TextRegion>{words(article, line)}</TextRegion></Page></PcGts>"


RSS = ("<rss><channel>", filled("<item><title>{title}</title><link>{url}</link><pubDate>{date}</pubDate>"
       "<description>{text}</description></item>\n"), "</channel></rss>")  # fmt: skip
NITF = (
    "<nitf><body><body.head><hedline><hl1>{title}</hl1></hedline></body.head>"
    "<body.content><p>{text}</p></body.content></body></nitf>"
)
TEI = '<div type="article"><head>{title}</head><p>{text}</p></div>'
G2 = f"<newsItem><contentSet><inlineXML>{NITF}</inlineXML></contentSet></newsItem>"
NEWSML = f"<NewsItem><ContentItem><DataContent>{NITF}</DataContent></ContentItem></NewsItem>"
METS = (
    '<mets xmlns:x="http://www.w3.org/1999/xlink"><fileSec><file ID="f"><FLocat x:href="{}"/></file></fileSec>'
    '<structMap><div TYPE="ARTICLE"><fptr><area FILEID="f" BEGIN="b"/></fptr></div></structMap></mets>'
)
# One file: its name, opening, each article, and close.
ONE_FILE = {
    "JSON Lines": ("a.jsonl", "", json_line, ""),
    "JSON Lines with HTML": ("a.jsonl", "", lambda article: json_line(article | {"text": paragraphs(article)}), ""),
    "JSON array": ("a.json", "[", lambda article: json_line(article) + ",", '{"text": "Τέλος"}]'),
    "CSV": ("a.csv", "url,date,title,text\n", csv_row, ""),
    "RSS": ("a.xml", *RSS),
    "NITF": ("a.xml", "<export>", filled(NITF), "</export>"),
    "NewsML-G2": ("a.xml", "<newsMessage>", filled(G2), "</newsMessage>"),
    "NewsML 1": ("a.xml", "<NewsML>", filled(NEWSML), "</NewsML>"),
    "TEI": ("a.xml", "<TEI><text>", filled(TEI), "</text></TEI>"),
    "ALTO": ("a.xml", "<alto><Layout>", alto_page, "</Layout></alto>"),
    "Annotated XML": (
        "a.xml", "<corpus>", lambda a: "<doc><s>" + words(a, '<gw cat="N" attrs="FemSngNom" lemma={quoted}>{text}</gw>')
        + "</s></doc>", "</corpus>",
    ),
    "XML by XPath": ("a.xml", "<own>", filled("<story><h>{title}</h><p>{text}</p></story>"), "</own>"),
    "WARC": ("a.warc", "", capture, ""),
}  # fmt: skip
# A file for each article: its suffix and content.
MANY_FILES = {
    "Plain text, a file each": (".txt", lambda article: article["text"]),
    "JSON, a file each": (".json", json_line),
    "NITF, a file each": (".xml", filled(NITF)),
    "PAGE XML, a file each": (".xml", page_xml),
    "METS with ALTO": (".xml", lambda article: f"<alto>{alto_page(article)}</alto>"),
    "Markdown, a file each": (".md", lambda article: f"# {article['title']}\n\n{article['text']}"),
    "HTML, a file each": (".html", page),
}
# These get a tenth of the size, so that the run stays short.
SLOW = ("WARC", "HTML, a file each", "Markdown, a file each")
PACKED = ("Parquet", "Excel", "JSON Lines in .gz", "JSON Lines in .zst", "JSON Lines in .zip")
KINDS = [*ONE_FILE, *PACKED, *MANY_FILES]
SETTINGS = {"xml": [{"root": "own", "record": "story", "fields": {"title": "h", "text": "p"}}]}


def up_to(size: float, articles: list[Article], render: Callable[[Article], str]) -> Iterator[bytes]:
    for article in cycle(articles):
        content = render(article).encode()
        yield content
        if (size := size - len(content)) <= 0:
            return


def write(kind: str, folder: Path, articles: list[Article], size: float) -> int:
    """Write about `size` bytes in a format, and say how many there are before compression."""
    size /= 10 if kind in SLOW else 1
    if kind in ONE_FILE:
        name, opening, render, close = ONE_FILE[kind]
        with (folder / name).open("wb") as file:
            file.write(opening.encode())
            file.writelines(up_to(size, articles, render))
            file.write(close.encode())
    elif kind in MANY_FILES:
        suffix, render = MANY_FILES[kind]
        for number, content in enumerate(up_to(size, articles, render)):
            (folder / f"{number}{suffix}").write_bytes(content)
            if kind.startswith("METS"):
                (folder / f"{number}.mets.xml").write_text(METS.format(f"{number}{suffix}"))
    else:
        return write_packed(kind, folder, b"".join(up_to(size, articles, json_line)))
    return sum(path.stat().st_size for path in folder.iterdir())


def write_packed(kind: str, folder: Path, lines: bytes) -> int:
    import pyarrow as pa
    import pyarrow.json
    import pyarrow.parquet

    if kind == "Parquet":
        pyarrow.parquet.write_table(
            pyarrow.json.read_json(io.BytesIO(lines)), folder / "a.parquet", row_group_size=2000
        )
    elif kind == "Excel":
        import pandas as pd

        # A cell holds no more, and texts that repeat would be stored once.
        table = pd.DataFrame(map(json.loads, lines.splitlines()))
        table["text"] = [f"{number} {text}"[:32_767] for number, text in enumerate(table["text"])]
        table.to_excel(folder / "a.xlsx", index=False, engine="xlsxwriter")
    elif kind.endswith(".zip"):
        with zipfile.ZipFile(folder / "a.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr("a.jsonl", lines)
    elif kind.endswith(".gz"):
        (folder / "a.jsonl.gz").write_bytes(gzip.compress(lines, 1))
    else:
        (folder / "a.jsonl.zst").write_bytes(pa.compress(lines, "zstd"))
    return len(lines)


def measure(folder: str) -> tuple[int, float, float]:
    """Articles, seconds of CPU to list, plan and read them, and the process's peak memory in MB."""
    from ner_features.corpus import InputSettings, list_inputs, plan, read

    settings = InputSettings.model_validate(SETTINGS)
    # A worker pays for imports once, so they are left out.
    first = list_inputs([folder])[:1]
    list(islice(read(plan(first, first, 1 << 40)[0], settings), 1))
    start, count = time.process_time(), 0
    listed = list_inputs([folder])
    for piece in plan(listed, listed, 32 << 20):
        for batch in read(piece, settings):
            if batch.refusals:
                raise RuntimeError(batch.refusals.slice(0, 1).to_pylist())
            count += len(batch.records)
    return count, time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


@click.command()
@click.argument("corpus", type=click.Path(exists=True, path_type=Path))
@click.option("--megabytes", default=40, show_default=True, help="The size of each format's input.")
@click.option(
    "--large-megabytes",
    default=1000,
    show_default=True,
    help="The size of the large RSS file, which --only leaves out; 0 for none.",
)
@click.option("--only", multiple=True, type=click.Choice(KINDS), help="A format to measure. Repeat it for several.")
def main(corpus: Path, megabytes: int, large_megabytes: int, only: tuple[str, ...]) -> None:
    """CORPUS is JSON Lines with url, date, title and text."""
    forbidden_in_xml = dict.fromkeys([*range(9), 11, 12, *range(14, 32)], " ")
    with corpus.open("rb") as lines:
        rows = map(json.loads, islice(lines, 5000))
        articles = [{field: (value or "").translate(forbidden_in_xml) for field, value in row.items()} for row in rows]
    runs = [(kind, megabytes) for kind in only or KINDS]
    if large_megabytes and not only:
        runs.append(("RSS", large_megabytes))
    print("| format | MB | articles | MB/s | µs an article | peak MB |\n|---|--:|--:|--:|--:|--:|")
    # Forked from a small server, so that the peak memory is the reader's and not this process's.
    context = multiprocessing.get_context("forkserver")
    for kind, size in runs:
        with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1, context) as pool:
            written = write(kind, Path(folder), articles, size * 1e6) / 1e6
            count, seconds, peak = pool.submit(measure, folder).result()
        speeds = f"{written / seconds:,.1f} | {seconds / count * 1e6:,.0f}"
        print(f"| {kind} | {written:,.0f} | {count:,} | {speeds} | {peak:,.0f} |", flush=True)


if __name__ == "__main__":
    main()
