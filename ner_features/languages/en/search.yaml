# How `search` compares words. A word loses the longest ending that leaves it this many letters.
endings:
  3: s es e y ies
stem_changes: {ss: s}
irregular: [man men, woman women, child children]
small_words: a an the of to in on at by for from with as and or but that is are was were be been has have had do does did it its s
