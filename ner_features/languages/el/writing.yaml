# How Greek is written. Word lists are compared after folding.
letters: αβγδεζηθικλμνξοπρστυφχψω
vowels: αεηιουωaeiouy
question_mark: ";"
# Latin letter, then the Greek one that it stands in for.
identical_twins: [AΑ, BΒ, EΕ, ZΖ, HΗ, IΙ, KΚ, MΜ, NΝ, OΟ, PΡ, TΤ, YΥ, XΧ, oο, vν]
similar_twins: [aα, iι, kκ, pρ, uυ, xχ, óό, áά, íί, úύ, ÁΆ, ÉΈ, ÍΊ, ÓΌ, ÝΎ, ÏΪ, ŸΫ, ïϊ]
# Words that keep their full stop. Single letters and words with no vowel always do.
abbreviations: >-
  εκατ δισ τρισ χλμ χιλ εκ αρ αριθ αριθμ αν βλ υπ κλπ κτλ δηλ τηλ αι γεν δολ τετ γρ λεπ σελ παρ κεφ περ αναπλ
  δρ καθ κκ πρωθ υφυπ λεωφ αγ μεγ στρ οδ πλατ πρβλ σημ εκδ φωτ κουτ φλ
  βασ αλ επ ελ κυρ νικ δημ αντ αθ ευ ευαγγ εμμ ιω κωνστ κωστ μιχ παν γεωργ γερ θεοδ θεοχ σωτ σπ αικ αναστ ανδρ αλεξ ελευθ
  ευθ αδ χαρ αχ κων βιργ αγγ ηλ αθαν θεμ απ στεφ εμ αγλ ευρ πλ αιθ σοβ συν οικ εφ στ
  ιαν φεβ φεβρ μαρ απρ ιουν ιουλ αυγ σεπ σεπτ οκτ νοε νοεμ δεκ
  mr mrs dr st jr inc ltd co corp vs
# Words that keep the apostrophe after them.
elisions: απ γι κατ μετ παρ επ υπ εφ αφ καθ ανθ αντ αλλ δι εξ στ μες ολ όλ είν πάρ φέρ άσ κάν δώσ εξ υφ
# After an abbreviation's full stop, these words begin a new sentence.
sentence_openers: >-
  ο η το οι τα τη την τον τις τους στο στη στην στον στα στις στους σε με για από αυτό αυτή αυτός αυτά ωστόσο όπως
  όμως αλλά και δεν θα σύμφωνα επίσης παράλληλα είναι πρόκειται μάλιστα ειδικότερα συγκεκριμένα ένα ένας μια μία
# Titles, diseases and the like are written with a capital, but are none of the entity types.
not_names: δρ. δρ καθ. Covid Covid-19 Covid19 SARS SARS-CoV-2 MERS AIDS HIV Έμπολα κορωνοϊός κορονοϊός κοροναϊός κορωναϊός ΑμεΑ
# A hyphen before a capital is a token of its own. The model tells Ιταλίας-Γαλλίας, two names, from Ζαν-Κλοντ, one.
hyphen_parts_names: true
# Unaccented words that scrapers glue to a name, and that few names end in: Γερμανίαστην.
glued_words: και στην στη στον στο στα στις στους την για που δεν θα να με σε ως πως
# The beginnings of words that are shortened with a slash, and what they stand for.
contractions:
  {Θεσ/ν: Θεσσαλον, Θεσ/κ: Θεσσαλονίκ, Θεσσ/ν: Θεσσαλον, Θεσσ/κ: Θεσσαλονίκ, Κων/ν: Κωνσταντίν, Κων/πολ: Κωνσταντινούπολ,
   Κων/λ: Κωνσταντινούπολ, Αλεξ/πολ: Αλεξανδρούπολ, Αλεξ/λ: Αλεξανδρούπολ, Πελ/νησ: Πελοπόννησ, Πελ/νήσ: Πελοποννήσ,
   Αιτ/ν: Αιτωλοακαρναν, Δωδ/νησ: Δωδεκάνησ, Παν/μι: Πανεπιστήμι, Παν/μί: Πανεπιστημί, Δ/νσ: Διεύθυνσ}
# A firm of a gazetteer is the same with one of these after its name and without it.
legal_forms: Α.Ε. Α.Β.Ε.Ε. Α.Ε.Β.Ε. Α.Ε.Ε. Α.Τ.Ε. Ε.Π.Ε. Ι.Κ.Ε. Ο.Ε. S.A. Ltd Ltd. Inc Inc. plc GmbH AG LLC
# Names that one of these links, in a list or by brackets, are mostly of one type.
links: ", και κι - – / ("
# In capitals, a word of up to four letters is taken for a name only if that is among this many commonest words.
well_known_rank: 30000
# A village and then its region are two places: Ανώγεια Ρεθύμνου.
regions:
  GPE: >-
    Αιτωλοακαρνανίας Αργολίδας Αρκαδίας Άρτας Αττικής Αχαΐας Βοιωτίας Γρεβενών Δράμας Δωδεκανήσου Έβρου Εύβοιας Ευρυτανίας
    Ζακύνθου Ηλείας Ημαθίας Ηρακλείου Θεσπρωτίας Θεσσαλονίκης Ιωαννίνων Καβάλας Καρδίτσας Καστοριάς Κέρκυρας Κεφαλονιάς
    Κιλκίς Κοζάνης Κορινθίας Κυκλάδων Λακωνίας Λάρισας Λασιθίου Λέσβου Λευκάδας Μαγνησίας Μεσσηνίας Ξάνθης Πέλλας Πιερίας
    Πρέβεζας Ρεθύμνου Ροδόπης Σάμου Σερρών Τρικάλων Φθιώτιδας Φλώρινας Φωκίδας Χαλκιδικής Χανίων Χίου Κρήτης Ρόδου Νάξου
