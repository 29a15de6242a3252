# The weights of answering/answers.py. `benchmarks/questions.py --write` fits them.
ranking:
  article_rank: 5.51
  recent: 3.76
  in_article: 5.74
  missing_from_article: -1.49
  name_not_in_article: -2.69
  in_opening: 0.65
  in_sentence: 0.47
  in_three_sentences: 2.56
  missing_from_three: 0.81
  near_mention: 4.79
  near_entity: 3.67
  repeats_question: -1.52
  often_named: -0.83
  right_type: 3.64
  first_type: 0.93
  noun_beside: 1.95
  noun_before: 1.26
  same_preposition: 2.46
  vague_date: -2.32
  calendar_date: 2.71
  lacks_year: -0.24
belief:
  constant: -1.96
  share: 3.26
  in_article: 4.65
  missing_from_article: -5.65
  name_not_in_article: -1.42
