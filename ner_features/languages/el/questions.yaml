# How `ask` tells what a question asks for. Words are compared as `search` compares them, unless this says otherwise.
# The asking words, after folding only. Each has the types that it asks for, unless a noun after it names one of `or`.
asking:
  - {words: ποιος ποιον ποιου ποιοι ποιους ποιων, types: [PERSON], or: [names, amounts, dates]}
  - {words: ποιανού ποιανής τίνος, types: [PERSON, ORG]}
  - {words: ποια ποιαν ποιας ποιες, types: [PERSON, ORG], or: [names, amounts, dates]}
  - {words: ποιο, types: [ORG, GPE, LOC, FAC, PRODUCT, WORK_OF_ART, EVENT], or: [names, amounts, dates]}
  - {words: πού, types: [GPE, LOC, FAC]}
  - {words: πότε, types: [DATE]}
  - {words: πόσο πόση πόσης πόσος πόσον πόσου, types: [MONEY, PERCENT, QUANTITY, CARDINAL], or: [amounts, dates]}
  - {words: πόσοι πόσες πόσους πόσων, types: [CARDINAL], or: [amounts, dates], counts: true}
  - {words: πόσα, types: [CARDINAL, MONEY], or: [amounts, dates], counts: true}
  - {words: τι, types: [], or: [names, amounts, dates]}
  - {words: πώς γιατί, types: []}
  - {words: λέγεται λεγόταν λέγονται λένε ονομάζεται ονομαζόταν ονομάστηκε ονομάζονται,
     types: [PERSON, ORG, PRODUCT, WORK_OF_ART, EVENT, FAC, GPE, LOC], or: [names]}
# Without their accents, these begin a clause instead.
accented: πού πώς
# After folding only. These may stand between the asking word and its noun, and are not looked for.
linking: είναι ήταν θα ο η το οι τα όνομα ονομασία του της
# After folding only. Words that say nothing of the subject, beside search.yaml's small words.
empty: έγινε έγιναν γίνει γίνεται γίνονται γινόταν κάνει έκανε έκαναν όχι χωρίς μέσα οποίος οποία οποίο οποίου αυτός αυτή αυτό άραγε
# After folding only. A preposition before the asking word, and how it is written before the answer.
prepositions:
  σε: σε στο στη στην στον στα στις στους
  πού: σε στο στη στην στον στα στις στους
  από: από απ
  με: με
  για: για
  μέχρι: μέχρι έως ως
  έως: μέχρι έως ως
  ως: μέχρι έως ως
  ποιος: ο
  ποια: η
  ποιον: τον
  ποιου: του
  ποιας: της
# After folding only. A word with one of these is probably a verb, which an article often puts in other words.
verb_endings: ε αν ει ουν ται
# After folding only. With one of these, a question is about now, so a recent article is better.
present: είναι λέγεται ονομάζεται
# The nouns, and for amounts the verbs, that name a type.
nouns:
  PERSON: >-
    άνθρωπος άνδρας γυναίκα πρόσωπο πρόεδρος αντιπρόεδρος πρωθυπουργός υπουργός υφυπουργός καγκελάριος βουλευτής ευρωβουλευτής
    γερουσιαστής δήμαρχος περιφερειάρχης κυβερνήτης διοικητής διευθυντής διευθύντρια επικεφαλής αρχηγός ηγέτης γραμματέας εκπρόσωπος
    επίτροπος πρέσβης πρέσβειρα απεσταλμένος σύμβουλος στέλεχος πολιτικός βασιλιάς βασίλισσα πάπας πατριάρχης αρχιεπίσκοπος μητροπολίτης
    στρατηγός δικαστής εισαγγελέας αντεισαγγελέας δικηγόρος γιατρός καθηγητής καθηγήτρια επιστήμονας ερευνητής ερευνήτρια δημοσιογράφος
    αρθρογράφος συγγραφέας ποιητής ποιήτρια ηθοποιός σκηνοθέτης τραγουδιστής τραγουδίστρια συνθέτης ζωγράφος καλλιτέχνης αρχιτέκτονας
    προπονητής παίκτης παίκτρια ποδοσφαιριστής αθλητής αθλήτρια διαιτητής επιχειρηματίας ιδρυτής ιδιοκτήτης σύζυγος πατέρας μητέρα γιος
    κόρη αδελφός CEO
  ORG: >-
    εταιρεία εταιρία όμιλος επιχείρηση τράπεζα fund οργανισμός οργάνωση φορέας υπηρεσία αρχή ίδρυμα ινστιτούτο πανεπιστήμιο κολέγιο σχολή
    κόμμα παράταξη συνασπισμός ομάδα σύλλογος σωματείο συνδικάτο ομοσπονδία ένωση επιτροπή υπουργείο δικαστήριο εφημερίδα κανάλι δίκτυο
    πρακτορείο πλατφόρμα συγκρότημα οίκος
  ORG WORK_OF_ART: περιοδικό
  GPE: χώρα κράτος πόλη πρωτεύουσα χωριό πολιτεία επαρχία νομός περιφέρεια δήμος συνοικία γειτονιά προάστιο
  GPE LOC: νησί περιοχή μέρος τόπος
  LOC: ήπειρος βουνό όρος λόφος ποτάμι ποταμός λίμνη θάλασσα ωκεανός κόλπος παραλία έρημος πλανήτης
  FAC: οδός δρόμος λεωφόρος πλατεία γέφυρα αεροδρόμιο λιμάνι γήπεδο στάδιο κτίριο ναός εκκλησία εκκλησάκι μονή βάση
  FAC ORG: νοσοκομείο ξενοδοχείο θέατρο μουσείο φυλακή σταθμός σχολείο
  WORK_OF_ART: βιβλίο μυθιστόρημα ποίημα ταινία σειρά εκπομπή τραγούδι δίσκος άλμπουμ έργο παράσταση πίνακας τίτλος ντοκιμαντέρ
  PRODUCT: προϊόν μοντέλο συσκευή κινητό εφαρμογή πλοίο αεροσκάφος αεροπλάνο αυτοκίνητο πύραυλος φάρμακο
  EVENT: διοργάνωση φεστιβάλ συνέδριο πρωτάθλημα τουρνουά πόλεμος μάχη άσκηση γιορτή
  NORP: εθνικότητα υπηκοότητα θρησκεία λαός
  LANGUAGE: γλώσσα
  LAW: συνθήκη οδηγία κανονισμός
  DATE: ημερομηνία χρονιά έτος χρόνος μήνας εβδομάδα ημέρα μέρα αιώνας δεκαετία περίοδος καιρός διάρκεια διαρκεί διήρκεσε κράτησε
  DATE CARDINAL: ηλικία
  TIME: ώρα
  MONEY: >-
    χρήματα λεφτά ευρώ δολάρια κόστος τιμή αξία πρόστιμο μισθός προϋπολογισμός τζίρος κοστίζει κόστισε κοστίσει στοιχίζει στοίχισε
    αξίζει πουλήθηκε πληρώνει πλήρωσε
  PERCENT: ποσοστό ρυθμός επιτόκιο ανεργία πληθωρισμός
  PERCENT MONEY: αυξήθηκε αυξήθηκαν μειώθηκε μειώθηκαν ανέβηκε έπεσε αύξηση μείωση
  QUANTITY: έκταση απόσταση μήκος ύψος βάθος πλάτος διάμετρος βάρος ταχύτητα θερμοκρασία μέγεθος χιλιόμετρα κιλά τόνοι στρέμματα ζυγίζει απέχει
  CARDINAL: αριθμός πληθυσμός
  ORDINAL: θέση
# These ask for a date with a year in it.
years: χρονιά έτος
