# How English is written. Word lists are compared after folding.
letters: abcdefghijklmnopqrstuvwxyz
vowels: aeiouy
abbreviations: >-
  mr mrs ms dr prof st jr sr inc ltd co corp vs gen gov sen rep lt col sgt capt rev hon etc
  jan feb aug sep sept oct nov dec
# After an apostrophe, these are tokens of their own.
clitics: s re ve ll d m
sentence_openers: the a an it he she they we this that in but however
links: ", and or - – / ("
