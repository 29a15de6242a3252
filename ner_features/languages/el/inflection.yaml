# Noun and adjective endings, compared after folding. A declension is named after the ending in its keys.
# `nominative` is by gender; `oblique` has the other forms; `plural` says which nominatives are.
# Earlier declensions win a tie.
declensions:
  ο: {nominative: {Masc: ος, Fem: ος, Neut: ο}, oblique: [ου, ους]}
  ιο: {nominative: {Masc: ιος, Fem: ιος, Neut: ιο}, oblique: [ιου]}
  α: {nominative: {Masc: ας, Fem: α, Neut: α}, oblique: [ων], plural: [Neut]}
  ια: {nominative: {Masc: ιας, Fem: ια, Neut: ια}, oblique: [ιων, ιως], plural: [Neut]}
  η: {nominative: {Masc: ης, Fem: η, Neut: η}, oblique: [εως, ην]}
  ι: {nominative: {Neut: ι}, oblique: [ιου]}
  ω: {nominative: {Fem: ω}, oblique: [ως]}
  ες: {nominative: {Masc: ες, Fem: ες, Neut: ες}, oblique: [ων], plural: [Masc, Fem]}
  ιες: {nominative: {Masc: ιες, Fem: ιες}, oblique: [ιων], plural: [Masc, Fem]}
  οι: {nominative: {Masc: οι, Fem: οι}, oblique: [ων, ους], plural: [Masc, Fem]}
  ιοι: {nominative: {Masc: ιοι, Fem: ιοι}, oblique: [ιων, ιους], plural: [Masc, Fem]}
  εις: {nominative: {Masc: εις, Fem: εις}, oblique: [εων], plural: [Masc, Fem]}
# Endings that change the stem, and the ending of the form that they belong with.
irregular: {ματος: μα, ματων: ματα, ουλον: ουλο}
# Katharevousa adds this to accusatives and neuters. Foreign names end in it too, so the lexicon must know the rest.
old_accusative: ν
# Διεθνής and its like, which the lexicon knows with all of these endings.
two_gender_adjectives: {nominative: {Masc: ης, Fem: ης, Neut: ες}, oblique: [ους, η, εις]}
# The word before a name shows its gender and case more surely than the name does.
articles:
  Masc Nom: ο κύριος κος
  Masc Acc: τον στον κύριο
  Masc Gen: κυρίου
  Fem Nom: η
  Fem Acc: την τη στην στη
  Fem Gen: της κυρίας κας
  Fem: κυρία κα
  Neut Acc: το στο τα στα
  Masc Acc Plur: τους στους
  Gen: του των
# Titles that may stand between the article and the name.
titles: κ. δρ. δρ
endings:
  genitive: [ου]
  accusative: [ο]
  feminine: [ια]
  plural: [ων, ους]
  genitive_plural: [ων]
  feminine_genitive: [ης, ας, εως]
  neuter: [ματος, ματων]
  # A root that takes nearly all of these, after its stem vowel if it has one, is an adjective's.
  adjective: [ος, ο, ες, οι, α, ους]
  stem_vowel: [ι]
  # A woman's surname with one of these is spelled like a case of the man's.
  feminine_surname: [ου, άκη, ίδη, άδη, ώτη]
  # These surnames are genitives already, for men and women alike.
  invariable_surname:
    [ιου, αου, εου, ογλου, οικονόμου, ιωάννου, χρήστου, πέτρου, σταύρου, αποστόλου, κωνσταντίνου, δήμου, λάμπρου, φιλίππου,
     στεφάνου, παύλου, μάρκου, θεοδώρου, αγγέλου, χριστοδούλου, κυριάκου, λαζάρου]
  # A rare word with one of these is a Greek surname, and so is declined.
  declined_surname: [η, πουλο, πουλου, άκο, άκου, άτο, άτου, έα]
