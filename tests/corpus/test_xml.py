"""Parsing, and the formats that agencies, feeds and linguists use."""

from datetime import date

import pytest
from pydantic import ValidationError

from ner_features.corpus import InputSettings


def feed(*texts, prolog=""):
    items = "".join(f"<item><title>Τ</title><description>{text}</description></item>\n" for text in texts)
    return f"{prolog}<rss><channel><title>Ηχώ</title>\n{items}</channel></rss>"


@pytest.mark.parametrize("declared", [None, "UTF-8", "ISO-8859-7", "windows-1253"])
@pytest.mark.parametrize("saved", ["utf-8", "utf-8-sig", "utf-16", "cp1253", "iso8859-7"])
def test_a_declaration_may_be_out_of_date(inbox, declared, saved):
    prolog = f'\n<?xml version="1.0" encoding="{declared}"?>' if declared else ""
    content = feed("Η Άννα πήγε στην Άρτα.", prolog=prolog).encode(saved)
    assert inbox.read("a.xml", content).only["text"] == "Η Άννα πήγε στην Άρτα."


@pytest.mark.parametrize(
    ("encoding", "text"),
    [("iso-8859-2", "Łódź"), ("iso-8859-1", "café"), ("koi8-r", "Москва"), ("iso-8859-7", "σ’ αυτό")],
)
def test_other_declared_encodings_are_obeyed(inbox, encoding, text):
    content = f'<?xml version="1.0" encoding="{encoding}"?><rss><item><title>{text}</title></item></rss>'
    assert inbox.read("a.xml", content.encode(encoding)).only["title"] == text


def test_a_doctype_and_its_own_entities_are_read(inbox):
    prolog = '<!DOCTYPE rss SYSTEM "rss.dtd" [<!ENTITY city "Άρτα">]>'
    result = inbox.read("a.xml", feed("&city; &euro;", "<![CDATA[?a=1&copy=2]]>", prolog=prolog))
    assert (result.values("text"), result.refusals) == (["Άρτα €", "?a=1&copy=2"], [])


@pytest.mark.parametrize(
    "doctype",
    [
        '<!DOCTYPE rss [<!ENTITY secret SYSTEM "{folder}/secret.txt">]>',
        '<!DOCTYPE rss SYSTEM "{folder}/secret.dtd">',
        '<!DOCTYPE rss [<!ENTITY % more SYSTEM "{folder}/secret.dtd"> %more;]>',
    ],
)
def test_nothing_external_is_loaded(inbox, tmp_path, doctype):
    (tmp_path / "secret.txt").write_text("LEAK")
    (tmp_path / "secret.dtd").write_text('<!ENTITY secret "LEAK">')
    result = inbox.read("a.xml", feed("α &secret;", prolog=doctype.format(folder=tmp_path)))
    assert "LEAK" not in str(result)
    assert "not well-formed" in result.reason


def test_entity_expansion_and_depth_are_limited(inbox):
    levels = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    assert (
        "amplification"
        in inbox.read("a.xml", feed("&e10;", prolog=f'<!DOCTYPE rss [<!ENTITY e0 "χα">{levels}]>')).reason
    )
    assert "depth" in inbox.read("a.xml", feed("<b>" * 3000 + "</b>" * 3000)).reason


def test_limits_apply_to_each_article_and_not_to_the_file(inbox):
    limits = {"xml_tags": 20_000}
    assert len(inbox.read("a.xml", feed(*["α"] * 5000), limits=limits).records) == 5000
    assert "20,000 tags" in inbox.read("a.xml", feed("<b/>" * 50_000), limits=limits).reason


def test_articles_before_the_damage_are_kept(inbox):
    broken = inbox.read("a.xml", feed("Ένα", "Δύο <", "Τρία"))
    assert (broken.values("text"), broken.refusals[0]["position"], broken.unfinished) == (["Ένα"], "line 3", 0)


def test_an_article_that_is_cut_off_is_never_taken(inbox):
    content = feed("Ένα", "Δύο τρία")
    for length in range(content.index("Δύο"), content.rindex("</item>") + len("</item")):
        cut = inbox.read("a.xml", content[:length])
        assert (cut.values("text"), cut.unfinished) == (["Ένα"], 1)


def test_rss(inbox, examples):
    result = inbox.read("feed", examples["feed.rss"])
    assert result.values("id", "guid", "url", "source", "title", "published", "text") == [
        ("77", "https://aigaio.example/#77", "https://aigaio.example/ploio", "Νέα του Αιγαίου",
         "Νέο πλοίο για την Άνδρο", date(2020, 4, 9),
         "Από τη Δευτέρα η Άνδρος συνδέεται με τη Ραφήνα.\n\nΤο ταξίδι διαρκεί δύο ώρες.")
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("base", "link", "url"),
    [
        ("", "/news/15", "https://icho.example/news/15"),
        ("", "15.html", "https://icho.example/nea/15.html"),
        ("", "//m.icho.example/15", "https://m.icho.example/15"),
        ("", "www.foni.example/15", "www.foni.example/15"),
        ('xml:base="https://foni.example/2020/"', "15", "https://foni.example/2020/15"),
    ],
)
def test_a_relative_link_is_resolved(inbox, base, link, url):
    entry = f'<entry><title>Άρτα</title><link href="{link}"/></entry>'
    assert (
        inbox.read("a.xml", f'<feed {base}><link href="https://icho.example/nea/"/>{entry}</feed>').only["url"] == url
    )


def test_rss_1(inbox):
    content = """<rdf:RDF xmlns:rdf="urn:rdf" xmlns="http://purl.org/rss/1.0/" xmlns:dc="urn:dc">
      <channel><title>Ηχώ</title></channel><item><title>Άρτα</title><dc:date>2020-04-09</dc:date></item></rdf:RDF>"""
    assert inbox.read("a.rdf", content).values("source", "title", "text", "published") == [
        ("Ηχώ", "Άρτα", "", date(2020, 4, 9))
    ]


def test_atom(inbox):
    content = """<feed xmlns="http://www.w3.org/2005/Atom" xmlns:at="http://purl.org/atompub/tombstones/1.0">
      <entry><id>urn:1</id><link rel="edit" href="https://a.example/edit"/><link href="https://a.example/1"/>
        <content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"><p>Ένα</p><p>Δύο</p></div></content></entry>
      <at:deleted-entry ref="urn:2" when="2020-04-09T10:00:00Z"/></feed>"""
    assert inbox.read("a.xml", content).values("guid", "url", "text", "withdrawn") == [
        ("urn:1", "https://a.example/1", "Ένα\n\nΔύο", False),
        ("urn:2", None, None, True),
    ]


def test_nitf(inbox, examples):
    story = examples["wire.nitf.xml"]
    assert inbox.read("a.xml", story).values("id", "version", "source", "published", "title", "text", "withdrawn") == [
        ("2020-0409-17", 2, "ΠΕΙ", date(2020, 4, 9), "Συνάντηση στο Άργος",
         "Ο Άρης Δημητρακόπουλος επισκέφθηκε το Άργος.\n\nΕίπε «ναι» στο έργο.", False)
    ]  # fmt: skip
    assert inbox.read("a.xml", story.replace("usable", "canceled")).only["withdrawn"]
    notice = story.replace('"usable"', '"usable" management-doc-idref="16" management-idref-status="canceled"')
    assert inbox.read("a.xml", notice).values("id", "guid", "withdrawn") == [("16", "ΠΕΙ:16", True)]


def test_newsml_g2(inbox):
    def item(guid, kind, status, content):
        return f"""<newsItem guid="{guid}" version="3"><itemMeta><itemClass qcode="ninat:{kind}"/>
          <provider qcode="nprov:PEI"/><firstCreated>2020-04-09T10:00:00+03:00</firstCreated>
          <versionCreated>2020-04-11T10:00:00+03:00</versionCreated><pubStatus qcode="stat:{status}"/></itemMeta>
          <contentMeta><headline>Άρτα</headline></contentMeta><contentSet>{content}</contentSet></newsItem>"""

    items = [
        item(
            "a",
            "text",
            "usable",
            "<inlineXML><nitf><body><body.content><p>Ένα</p></body.content></body></nitf></inlineXML>",
        ),
        item("b", "text", "usable", "<inlineXML><html><body><h1>Άρτα</h1><p>Δύο</p></body></html></inlineXML>"),
        item("c", "text", "usable", "<inlineData>Τρία</inlineData>"),
        item("d", "picture", "usable", ""),
        item("e", "text", "canceled", ""),
    ]
    result = inbox.read("a.xml", f'<newsMessage xmlns="urn:g2"><itemSet>{"".join(items)}</itemSet></newsMessage>')
    assert result.values("guid", "text", "withdrawn") == [
        ("a", "Ένα", False),
        ("b", "Δύο", False),
        ("c", "Τρία", False),
        ("e", "", True),
    ]
    assert result.values("title", "source", "version", "published")[0] == ("Άρτα", "PEI", 3, date(2020, 4, 9))
    assert len(result.skipped) == 1


def test_newsml_1(inbox):
    def text(words):
        return (
            f'<ContentItem><MediaType FormalName="Text"/><DataContent>&lt;P>{words}&lt;/P></DataContent></ContentItem>'
        )

    content = f"""<NewsML><NewsItem><Identification><NewsIdentifier><ProviderId>pei.example</ProviderId>
      <DateId>20200409</DateId><NewsItemId>7</NewsItemId><RevisionId>2</RevisionId></NewsIdentifier></Identification>
      <NewsManagement><Status FormalName="Usable"/></NewsManagement>
      <NewsComponent><NewsLines><HeadLine>Άρτα</HeadLine></NewsLines>
        <NewsComponent EquivalentsList="yes">{text("Ένα")}{text("One")}</NewsComponent>
        <NewsComponent><Role FormalName="Caption"/>{text("Λεζάντα")}</NewsComponent>
      </NewsComponent></NewsItem></NewsML>"""
    assert inbox.read("a.xml", content).values("guid", "version", "published", "title", "text") == [
        ("urn:newsml:pei.example:20200409:7", 2, date(2020, 4, 9), "Άρτα", "Ένα")
    ]
    assert inbox.read("a.xml", content.replace("Usable", "Canceled")).only["withdrawn"]


@pytest.mark.parametrize("wrapping", ["{}", '<?xml version="1.0"?><corpus><doc><text>{}</text></doc></corpus>'])
def test_annotated_xml_keeps_its_tokens_and_grammar(inbox, examples, wrapping):
    record = inbox.read("a.xml", wrapping.format(examples["annotated.xml"])).only
    text, tokens = record["text"], record["given_tokens"]
    assert text == "Η Άννα πήγε στο χωριό. Και έμεινε."
    assert [text[token["start_char"] : token["end_char"]] for token in tokens][3:7] == ["στο", "χωριό", ".", "Και"]
    assert [token["sentence"] for token in tokens] == [0] * 6 + [1] * 3
    assert " ".join(token["pos"] for token in tokens) == "DET PROPN VERB ADP NOUN PUNCT CCONJ VERB PUNCT"
    assert [token["morphology"] for token in tokens[:2]] == [
        "Case=Nom|Gender=Fem|Number=Sing",
        "Gender=Fem|Number=Sing",
    ]
    assert tokens[2]["lemma"] == "πηγαίνω"


def test_annotated_documents_are_articles(inbox, examples):
    documents = "".join(f'<doc id="{n}" date="9.4.2020">{examples["annotated.xml"]}</doc>' for n in (1, 2, 3))
    assert inbox.read("a.xml", f"<corpus>{documents}</corpus>").values("id", "published") == [
        (n, date(2020, 4, 9)) for n in "123"
    ]


def test_other_xml_needs_a_layout(inbox):
    content = """<αρχείο xmlns="urn:x"><φύλλο>Ηχώ</φύλλο><θέμα n="1"><π>Ένα</π><π>Δύο</π></θέμα><θέμα n="2"/>
      <θέμα n="3"><π>Τρία</π></θέμα></αρχείο>"""
    assert "<αρχείο>" in inbox.read("a.xml", content).reason
    result = inbox.read(
        "a.xml", content, xml=[{"record": "//θέμα", "fields": {"id": "@n", "text": "π", "source": "../φύλλο"}}]
    )
    assert result.values("id", "source", "text") == [("1", "Ηχώ", "Ένα\n\nΔύο"), ("3", "Ηχώ", "Τρία")]
    assert result.reason == "no text at π."


@pytest.mark.parametrize(
    "settings",
    [{"xml": [{"record": "a", "fields": {"text": "b["}}]}, {"time_zone": "Athens"}, {"encoding": "greeklish"}],
)
def test_bad_settings_are_refused_before_any_file_is_read(settings):
    with pytest.raises(ValidationError):
        InputSettings(**settings)
