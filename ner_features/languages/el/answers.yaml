# The weights of answering/answers.py. `benchmarks/questions.py --write` fits them.
ranking:
  article_rank: 5.5
  recent: 3.77
  in_article: 5.76
  missing_from_article: -1.53
  name_not_in_article: -2.63
  in_opening: 0.66
  in_sentence: 0.47
  in_three_sentences: 2.56
  missing_from_three: 0.8
  near_mention: 4.79
  near_entity: 3.66
  repeats_question: -1.51
  often_named: -0.82
  right_type: 3.64
  first_type: 0.93
  noun_beside: 1.94
  noun_before: 1.27
  same_preposition: 2.46
  vague_date: -2.32
  calendar_date: 2.71
  lacks_year: -0.24
belief:
  constant: -1.96
  share: 3.29
  in_article: 4.61
  missing_from_article: -5.46
  name_not_in_article: -1.57
