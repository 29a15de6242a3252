# How the bundled model reads an article. build.py has its classifier.
preparation:
  language: el
  max_characters: 1000
  min_script_share: 0.15
  keep_punctuation: false
features:
  word_ngrams: null
  char_ngrams: null
  prefixes: [5, 7]
  lead_weight: 60
  min_documents: 3
