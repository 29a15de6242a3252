"""What users run today, as a Spark job: spark-submit benchmarks/peers.py spacy|nothing INPUT OUTPUT"""

import sys
from functools import cache

SPACY_MODEL = "el_core_news_md"


@cache
def spacy_pipeline(name):
    import spacy

    pipeline = spacy.load(name)
    pipeline.select_pipes(enable=["ner"])  # it has its own encoder
    return pipeline


def spacy_mentions(texts, model=None):
    for document in spacy_pipeline(model or SPACY_MODEL).pipe(texts, batch_size=64):
        yield [(entity.start_char, entity.end_char, entity.label_) for entity in document.ents]


def main(peer, source, output):
    import pandas as pd
    from pyspark.sql import SparkSession

    spark = SparkSession.builder.config("spark.ui.enabled", "false").getOrCreate()
    spark.sparkContext.addPyFile(__file__)
    articles = spark.read.schema("url string, source string, date string, title string, text string").json(source)
    if peer == "nothing":
        articles.mapInArrow(lambda batches: batches, articles.schema).write.parquet(output)
        return

    def tag(frames):
        from peers import spacy_mentions

        for frame in frames:
            for field in ("title", "text"):
                texts = frame[field].fillna("")
                found = zip(frame["url"], texts, spacy_mentions(texts), strict=True)
                rows = [
                    (url, field, start, end, text[start:end], kind)
                    for url, text, spans in found
                    for start, end, kind in spans
                ]
                if rows:
                    yield pd.DataFrame(rows)

    schema = "url string, field string, start_char long, end_char long, surface string, type string"
    articles.repartition(4 * spark.sparkContext.defaultParallelism).mapInPandas(tag, schema).write.parquet(output)


if __name__ == "__main__":
    main(*sys.argv[1:])
