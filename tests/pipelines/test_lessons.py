from datetime import date

from ner_features.cli.summary import print_run, print_status
from ner_features.dataset.status import status_of
from ner_features.pipelines.in_process import InProcess
from ner_features.pipelines.tag import tag
from tests.pipelines.archive import story

PROSE = "ο Νίκος άνοιξε τον δρόμο προς το λιμάνι και μίλησε στους κατοίκους " * 5


def test_a_layout_is_printed_the_first_time_and_stays_in_the_status(archive, capsys):
    printed = []
    for night in range(2):
        row = f"τίτλος {night},{PROSE}{night},{PROSE * 2},0{night + 1}/03/2024"
        archive.deliver(f"{night}.csv", "headline,body,notes,date", row)
        print_run(tag([archive.inbox], archive.output, InProcess()))
        printed.append(capsys.readouterr().out)
    print_status(status_of(str(archive.output)))
    for output in (printed[0], capsys.readouterr().out):
        for words in ("0.csv", "text from 'body'", "unused long columns: 'notes'", "day first, assumed"):
            assert words in output
    assert "body" not in printed[1]


def test_an_outlets_day_order_holds_on_later_nights(archive):
    archive.deliver("1.jsonl", story(1, date="03/25/2024"))
    archive.run()
    archive.deliver("2.jsonl", story(2, date="04/01/2024"), story(3, date="04/01/2024", source="dyo"))
    archive.run()
    days = {row["article_id"]: row["published"] for row in archive.rows("articles")}
    assert days == {"1": date(2024, 3, 25), "2": date(2024, 4, 1), "3": date(2024, 1, 4)}
