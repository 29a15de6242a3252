# ner-features train models/el/recipe.yaml -o my-model [--data FOLDER]
# Each file is looked for as `path` under --data, then among the installed packages, then downloaded.
# A checksum is that of the file itself, also where the URL is an archive.
language: el
seed: 0
licence: CC BY-NC-SA 4.0 (non-commercial use only), inherited from its data

entities:
  - path: elner18/train.iob2
    url: &elner https://raw.githubusercontent.com/nmpartzio/elNER/414b3f9ac3b5d0e087bfeee86c86bb380d7fbd15/dataset/elNER18/IOB2.tar.gz
    sha256: f640390121a1388d59d4ff189e30793ee20c87334ec2a662d43481eb66a68ba9
    credit: elNER, by Bartziokas, Mavropoulos and Kotropoulos (SETN 2020)
    licence: CC BY-NC-SA 4.0
  - path: elner18/dev.iob2
    url: *elner
    sha256: 5fd3b5c208c542b68976334aa7958fcc59b6825e50dc71d3d8ee733d8d608595
    credit: elNER, by Bartziokas, Mavropoulos and Kotropoulos (SETN 2020)
    licence: CC BY-NC-SA 4.0
  # Names in today's news. These files have no text: that is found in `texts`.
  - &names
    path: data/articles.standoff.jsonl.gz
    types: [PERSON, ORG, GPE, LOC, FAC, NORP, EVENT, PRODUCT, WORK_OF_ART, LAW, LANGUAGE]
    model_labelled: true
    credit: this project
    licence: the project's
  - {<<: *names, path: data/hard-sentences.standoff.jsonl.gz}
dev: {<<: *names, path: data/dev.standoff.jsonl.gz}
test:
  path: elner18/test.iob2
  url: *elner
  sha256: 814da4004a32ecdcb9d4c486671952ab6697181904f8192d06e4e9a3ace6f588

treebank:
  - path: ud-greek-gdt/train.conllu
    url: https://raw.githubusercontent.com/UniversalDependencies/UD_Greek-GDT/1485f849d5ac7fcafa092a75804b41dbb1a3f194/el_gdt-ud-train.conllu
    sha256: 892cd36cd47372ec0d7ccdbc874af9a6994651cdb0cf2cee6ba93bb01ee83794
    credit: UD Greek GDT, by the Institute for Language and Speech Processing (ILSP)
    licence: CC BY-NC-SA 3.0

vectors:
  path: el_core_news_md/el_core_news_md-3.8.0/vocab/vectors
  url: https://github.com/explosion/spacy-models/releases/download/el_core_news_md-3.8.0/el_core_news_md-3.8.0-py3-none-any.whl
  sha256: 0cd31492935d1bf94c47fadbb0a4dc46256038ec5d89389f2f26c2c32739a80c
  credit: the fastText vectors and word list of spaCy's el_core_news_md, by Explosion
  licence: CC BY-NC-SA 3.0

word_lists: el_GR

name_lists:
  - path: data/name-lists.parquet
    credit: Wikidata, through X-FACTR; Natural Earth; Who's On First
    licence: CC0; public domain; https://whosonfirst.org/docs/licenses/
  - {path: data/demonyms.csv, model_labelled: true, credit: this project, licence: the project's}

texts:
  - &news-2020
    path: greek-news/articles.jsonl
    credit: 20 Greek outlets, as collected in elenkaranikola/NewsCrawler
    licence: &publishers the publishers' text; the model holds only names from it
    downloads:
      - url: https://raw.githubusercontent.com/elenkaranikola/NewsCrawler/f1b6b7137d0841b64c7999e963bf85a8e76af487/per.csv
        sha256: 27bb00d26b26184d0f0d64638194f71f0ca00b3f6e5d7acf19eefd07dd9eab7f
      - url: https://raw.githubusercontent.com/elenkaranikola/NewsCrawler/4e8bdd80bd65f7d4cbc1c630dab157ec251f981c/techout.csv
        sha256: 61b3a42564664e1a0fcb4709f86fab6e1c9d9755215a3732b731daf58b0a6dad
      - url: https://raw.githubusercontent.com/elenkaranikola/NewsCrawler/2c32c65eaa82c3e3bb6f9a1dfefa10df91234ee4/topontiki.csv
        sha256: 6196af6e5dca7ab116499c4c2a78dc01638817015ec99a305dc22deb9957b830
      - url: https://raw.githubusercontent.com/elenkaranikola/NewsCrawler/020fcc0413d20a205418abb391d217b1958fc5d1/out.csv
        sha256: 6245485d97b9d4b4e1e29f8e1025ef17f61a3af9eb9c90cfacd6c7c17e351884
      - url: https://raw.githubusercontent.com/elenkaranikola/NewsCrawler/4e8bdd80bd65f7d4cbc1c630dab157ec251f981c/outcnn.csv
        sha256: fbad9e2798cbfef495fd890396a9f35b56cb9cf358f0a1384b8cead3b2e8299a
      - url: https://raw.githubusercontent.com/elenkaranikola/NewsCrawler/d22af7aaa643f51a7fb33973224e38c7d67c9eab/out.csv
        sha256: 8a36663cd0c279e597b8506f8eec661fe4e2a6e524b8faf6e86be8e5256c4ce1
      - url: https://raw.githubusercontent.com/elenkaranikola/NewsCrawler/e32c92aa68f38191eaf4b0c70b9c554fde5c8bcb/out.csv
        sha256: 616ab2e616450f46b7656089f756f869addf188e429e04aa88a3db1e1ce0c7fd
      - url: https://raw.githubusercontent.com/elenkaranikola/NewsCrawler/b83107b6a07671a0cdf481942ebe4ebe9344778b/out.csv
        sha256: 7ee60255500912044671368aea6f4b268874cfe32f727bd0c63411f259149cd0
      - url: https://raw.githubusercontent.com/elenkaranikola/NewsCrawler/159f18f3a14e1982271328d7aa29120b7d0fbfab/out.csv
        sha256: 1f86165259e0927178705adc16c0d30be81a9ca1600e29b57c8428948c87c6db
      - url: https://raw.githubusercontent.com/elenkaranikola/NewsCrawler/49ede28dc07e682d0201084918cdde848cbd39f0/out.csv
        sha256: 74073feb0e01e2d3d99db44ef8c992be8e6d0acb14830b847da49b157f3c136b
      - url: https://raw.githubusercontent.com/elenkaranikola/NewsCrawler/4e8bdd80bd65f7d4cbc1c630dab157ec251f981c/environment-out.csv
        sha256: 976466a90d66cc4cbe6c525eb60cb07a5b492120908e20c9fab0988a63c3e3c5
      - url: https://raw.githubusercontent.com/elenkaranikola/NewsCrawler/0bda14dd0f97f238c996be0ebb470a62139eced0/out.csv
        sha256: b0c47e939c1e4004ff68de48181a6bbc9fbe68cbafacb724f3d7f21e3916f831
      - url: https://raw.githubusercontent.com/elenkaranikola/NewsCrawler/d49eb064664c6050b7d4f3df3e7c03a195c5b922/out.csv
        sha256: 35b524f5019a2843786f1c2c622dbf4214089436344d5398857fddd80d17d7ab
      - url: https://raw.githubusercontent.com/elenkaranikola/NewsCrawler/0b296b279ca1f35b288c8d859c5dcd26aa4b6a31/newpostout.csv
        sha256: b066ca29da48b3886e2b4267cbe94d00e1bf8dbf341455998e45d84e70892ed0
      - url: https://raw.githubusercontent.com/elenkaranikola/NewsCrawler/7bb3a77f0c1ab1d5e6aeb88e3a9b3a1bec2932c1/out.csv
        sha256: 5db21f1c72a27a3a24371d2a950083f4a912683c9c294486c03ab6c276bfc53e
      - url: https://raw.githubusercontent.com/elenkaranikola/NewsCrawler/4e8bdd80bd65f7d4cbc1c630dab157ec251f981c/politicsout.csv
        sha256: 4622f365f1bf8c6cf3fbf74cfe799aacc8114d688e0374ffe333974946c29b00
      - url: https://raw.githubusercontent.com/elenkaranikola/NewsCrawler/4e8bdd80bd65f7d4cbc1c630dab157ec251f981c/greeceout.csv
        sha256: ab84d39bda1aef60527b8eb97e7fd6861ecef838069ecef401169533da0e1759
      - url: https://raw.githubusercontent.com/elenkaranikola/NewsCrawler/2c32c65eaa82c3e3bb6f9a1dfefa10df91234ee4/culture.csv
        sha256: a1909fef43f989f1005eefcc7e4e14ff12a773d8cc4763e778b7c5805bc6af10
      - url: https://raw.githubusercontent.com/elenkaranikola/NewsCrawler/0b296b279ca1f35b288c8d859c5dcd26aa4b6a31/in.csv
        sha256: 90565347c73d4322db61df81382caacbaae36d30626be23b24374417530d7102
      - url: https://raw.githubusercontent.com/elenkaranikola/NewsCrawler/bf3043483484a380262889299567664038ce74ed/out.csv
        sha256: 8a5765bec079a9df14e13f015842678284f7edb4bc2bdd159017a6bd5a5ca291
      - url: https://raw.githubusercontent.com/elenkaranikola/NewsCrawler/0407aa42e1babcbf948cb718ed157b7256a1bf06/NewsCrawler/out.csv
        sha256: cc47f4e7c734a582e34fcdcf62bd285c53545b2a2e7408ff50431a45205d9363
      - url: https://raw.githubusercontent.com/elenkaranikola/NewsCrawler/6ab4b7290518ac83248864d414e69f70a4b4a84f/out.csv
        sha256: 00954e623be59c32a0911a33cfbb62d947b670d2fae2bdb1a8bcf60b07a2da0a
      - url: https://raw.githubusercontent.com/elenkaranikola/NewsCrawler/33fcfdb744b7f2d75428e279f6c1c3528e57b5c2/toc.csv
        sha256: f80b64a48d97a30c85adb6ef7e05f4971fca774faa122e9fd3405bab6faedfbb
      - url: https://raw.githubusercontent.com/elenkaranikola/NewsCrawler/4e8bdd80bd65f7d4cbc1c630dab157ec251f981c/economics-out.csv
        sha256: 44b981771efd46e654b501dd04f7831fbec5656fe6b81ce2a47daa9fff12d457
      - url: https://raw.githubusercontent.com/elenkaranikola/NewsCrawler/343d19e48a4779fa5150a81a5f6b8d45d5329277/reader.csv
        sha256: 4087b5110c3ae224408b3909e4f34c21ee31a52c28502fcc5ba54cd93a5bd8ba
      - url: https://raw.githubusercontent.com/elenkaranikola/NewsCrawler/bcae775100f01416a1ee8a9a76ce06563d9b1ab8/out.csv
        sha256: 7ed32d8da8cd497795405de09bda1b99fb01eeac0a4733913a04fa07d0a3514c
      - url: https://raw.githubusercontent.com/elenkaranikola/NewsCrawler/2c32c65eaa82c3e3bb6f9a1dfefa10df91234ee4/greece.csv
        sha256: ce720e5565b423b25fd6eb43a3d1d88f4be64e2ff58b24ff26ffbe9d79eba473
      - url: https://raw.githubusercontent.com/elenkaranikola/NewsCrawler/d86f98ed8d32b9dcdef03849eeda7ec54abd4cf5/out.csv
        sha256: b73e8d2f067ad3d2313e9ae47a4c291c2aa613a7e07dd16ee2ecf56548121d7b
      - url: https://raw.githubusercontent.com/elenkaranikola/NewsCrawler/8e84e64cfc3f08b78469bcff190b06fb6631601f/out.csv
        sha256: c8e73a02f300871121161bae5a1b97f70bf8d929cf7738604440a38e276ca402
      - url: https://raw.githubusercontent.com/elenkaranikola/NewsCrawler/4e8bdd80bd65f7d4cbc1c630dab157ec251f981c/culture.csv
        sha256: 95751d600e5759e52e9883557512e75315f5c3c4de28b0bccab6bf0ab820285d
      - url: https://raw.githubusercontent.com/elenkaranikola/NewsCrawler/4e8bdd80bd65f7d4cbc1c630dab157ec251f981c/out.csv
        sha256: c34e9e935e59542d1391e6c74f7726ff8d2ae6f625935c4bb8c79899d2f21935
      - url: https://raw.githubusercontent.com/elenkaranikola/NewsCrawler/4e8bdd80bd65f7d4cbc1c630dab157ec251f981c/worldout.csv
        sha256: ae585ce1a9ff22edda36626211d74c08d509ca88c9cb48cce60e0e57c8d5dc31
      - url: https://raw.githubusercontent.com/elenkaranikola/NewsCrawler/bf3043483484a380262889299567664038ce74ed/out3.csv
        sha256: 19c0ea537c3c28f17e510f2422c86c99cdab6ece983f97f56c8c88bf0c94dcc4
      - url: https://raw.githubusercontent.com/elenkaranikola/NewsCrawler/4e8bdd80bd65f7d4cbc1c630dab157ec251f981c/styleout.csv
        sha256: b2dbc85fd9fef34fc933079277e21d78e9c8d09d3036235528528da843383a99
  - &news-2026
    path: greek-news-2026/articles.jsonl
    credit: Kathimerini, as collected in zoetzikra/greek-news-aggregator
    licence: *publishers
    downloads:
      - url: https://github.com/zoetzikra/greek-news-aggregator/archive/5a770746dae2b4764fe1d15586df5b9ee69caf69.tar.gz
        members: frontend/static/data/*/*.json
  - path: greek-news-2000/articles.jsonl.gz
    credit: Eleftherotypia, as collected in margaeor/greek-article-categorization
    licence: *publishers
    downloads:
      - url: https://github.com/margaeor/greek-article-categorization/archive/24ae26ec18ad5896ba185e4f888d6cdb69a5ad28.tar.gz
        members: data/*/*/*.raw
        encoding: windows-1253
        replace: {'(?<!\w)’(?=[α-ω])': Ά}

# The articles of `dev` are left out of these.
unlabelled: [*news-2020, *news-2026]

entity_network: {epochs: 22, levels: 11}
