# Settings for `tag --config FILE`, each with its default. Give only those that you change.
# A data set remembers the settings that it was last given.

# How files become articles: see docs/input.md.
input:
  fields: {}        # your names for our fields, such as {text: body_html, published: created}
  xml: []           # where the articles are in XML of your own kind
  time_zone: null   # the publisher's; by default that of the model's language
  day_first: null   # whether 4/9/2020 is in September; by default each outlet's dates tell
  encoding: null    # detected, unless you name one

# true: a known id always means a correction. false: see docs/corrections.md.
unique_ids: false

# true: also tag teasers, credits, and the headers and footers that an outlet repeats. A change needs --retag.
tag_page_text: false

# The run ends with exit code 3 if more than this share of the records is rejected.
max_reject_share: 0.1

# The input that one task takes, and so the articles that one Parquet file holds.
part_megabytes: 64

# A larger night is published in rounds of this much input, so a killed run keeps the rounds that it finished.
round_megabytes: 8192

# How often --watch looks for new files.
watch_seconds: 5
