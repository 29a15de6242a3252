# What models of format 1 took from release 0.1.0 itself: its constants and its language files; and the rules
# for page text and for keys within an article, which they gain.
# Never change this file: the results and the ids of those models depend on it.
tagger:
  thresholds: {beam: 4.5, surely_outside: 0.99, least_vote: 0.0001, least_confidence: 0.45, surely_entity: 0.15,
    doubt: 0.65, ordinary_word: 3, foreign_per_native: 12, foreign_words: 12, foreign_small_words: 2}
  roles: {PERSON: person, PER: person, DATE: date, TIME: amount, CARDINAL: amount, ORDINAL: amount, PERCENT: amount,
    MONEY: amount, QUANTITY: amount}
  linear_templates: [word@0, word_and_case@0, root@0, shape@0, usage@0, rarity@0, listed@0, length@0, stressed_ending@0,
    last_part@0, suffix_1@0, suffix_2@0, suffix_3@0, suffix_4@0, suffix_5@0, prefix_2@0, prefix_3@0, prefix_4@0,
    prefix_5@0, cluster_coarse@0, cluster_middle@0, cluster_fine@0, vector@0, word@-2, shape@-2, cluster_middle@-2,
    word@-1, root@-1, shape@-1, usage@-1, listed@-1, suffix_3@-1, cluster_coarse@-1, cluster_middle@-1, cluster_fine@-1,
    word@1, root@1, shape@1, usage@1, listed@1, suffix_3@1, cluster_coarse@1, cluster_middle@1, cluster_fine@1,
    word@2, shape@2, cluster_middle@2, word@-2+word@-1, word@-1+word@0, word@0+word@1, word@1+word@2, word@-1+shape@0,
    shape@0+word@1, shape@-1+shape@0, cluster_middle@-1+cluster_middle@0, shape@0+shape@1, cluster_middle@0+cluster_middle@1]
  forest_features: [lemma_code, pos, morphology, letter_case, capital_share, word_rank, context, first_label, second_label,
    third_label, first_score, second_score, third_score, echo_first, echo_second, echo_count, gazetteer_place, previous_pos,
    previous_morphology, previous_first_label, previous_first_score, next_pos, next_morphology, next_first_label,
    next_first_score, gazetteer_type, gazetteer_share, gazetteer_words, first_place, second_place, same_type, gazetteer_first,
    gazetteer_second, echo_lead]
  every_language:
    page_text: {}
    within_article: {}
    writing: {question_mark: '?', wrapped_line: [50, 100], longest_title: 8, short_acronym: 4}
    inflection:
      shortest_root: 2
      longest_ending: 5
      rarer_at_most: 12
      rank_slack: 1000
      penalty: 8
      rare_rank: 100000
      masculine_ratios: [1.5, 2.5]
    dates:
      year_range: [1000, 2199]
      short_year_reach: 10
      near_days: 92
      near_months: 1
      tense_reach: 12
    calendar: {day_first: null}
  languages:
    el:
      page_text:
        teasers: [Διαβάστε επίσης, Διαβάστε ακόμα, Διαβάστε ακόμη, Διαβάστε σχετικά, Δείτε επίσης, Δείτε ακόμα, Δείτε ακόμη, Σχετικά άρθρα,
                  "Σχετικές ειδήσεις:", "Σχετικά θέματα:", "Ειδήσεις σήμερα:", "Περισσότερες ειδήσεις:", "Διαβάστε περισσότερα:", "Διαβάστε:",
                  Μπορεί να σας ενδιαφέρει, Ίσως σας ενδιαφέρει]
        credits: ["Πηγή:", "Πηγές:", "Πηγή φωτογραφίας:", "Φωτογραφία:", "Φωτογραφίες:", "Φωτογραφία αρχείου:", "Φωτό:", "Φωτ.:", "Photo:",
                  "Photo credit:", "Photo credits:", "Επιμέλεια:", "Με πληροφορίες από:", Με πληροφορίες από]
        credit_words: και το τη την τον τα του της με πληροφορίες από
      within_article:
        institutions: [υπουργείο, υπουργεία, ΥΠΕΞ, ΥΠΟΙΚ, βουλή, κοινοβούλιο, γερουσία, εθνοσυνέλευση, αστυνομία, πυροσβεστική, ακτοφυλακή,
                       ανώτατο δικαστήριο, συνταγματικό δικαστήριο, κεντρική τράπεζα, πολεμικό ναυτικό, πολεμική αεροπορία, ένοπλες δυνάμεις,
                       πολιτική προστασία, στατιστική υπηρεσία, υπουργικό συμβούλιο, κομμουνιστικό κόμμα, σοσιαλιστικό κόμμα, δημοκρατικό κόμμα]
        home: [λλην, λλήν, λλάδ, λλαδ, Αθήν, Αθην, Θεσσαλονίκ, Αττικ, χώρα μας, χώρας μας]
        of: [της, του, των]
        countries: {
          Αίγυπτος: [αιγυπτιακ], Αλβανία: [αλβανικ], Αργεντινή: [αργεντίνικ], Αρμενία: [αρμενικ], Αυστραλία: [αυστραλιαν, αυστραλέζικ],
          Αυστρία: [αυστριακ], Αφγανιστάν: [αφγανικ], Βέλγιο: [βελγικ], Βενεζουέλα: [βενεζουελάνικ], Βιετνάμ: [βιετναμέζικ],
          Βόρεια Κορέα: [βορειοκορεατικ], Βόρεια Μακεδονία: [σκοπιαν], Βουλγαρία: [βουλγαρικ], Βραζιλία: [βραζιλιάνικ], Γαλλία: [γαλλικ],
          Γερμανία: [γερμανικ], Δανία: [δανικ, δανέζικ], Ελβετία: [ελβετικ], ΗΠΑ: [αμερικανικ], Ηνωμένο Βασίλειο: [βρετανικ, αγγλικ],
          Ηνωμένα Αραβικά Εμιράτα: [], Ιαπωνία: [ιαπωνικ], Ινδία: [ινδικ], Ινδονησία: [ινδονησιακ], Ιορδανία: [ιορδανικ], Ιράκ: [ιρακιν],
          Ιράν: [ιρανικ], Ιρλανδία: [ιρλανδικ], Ισπανία: [ισπανικ], Ισραήλ: [ισραηλιν], Ιταλία: [ιταλικ], Καναδάς: [καναδικ], Κατάρ: [καταριαν],
          Κίνα: [κινεζικ], Κολομβία: [κολομβιαν], Κούβα: [κουβανικ], Κουβέιτ: [], Κροατία: [κροατικ], Κύπρος: [κυπριακ], Λίβανος: [λιβανικ, λιβανέζικ],
          Λιβύη: [λιβυκ], Μεξικό: [μεξικανικ], Νορβηγία: [νορβηγικ], Νότια Αφρική: [νοτιοαφρικανικ], Νότια Κορέα: [νοτιοκορεατικ],
          Ολλανδία: [ολλανδικ], Ουγγαρία: [ουγγρικ], Ουκρανία: [ουκρανικ], Πακιστάν: [πακιστανικ], Παλαιστίνη: [παλαιστινιακ], Πολωνία: [πολωνικ],
          Πορτογαλία: [πορτογαλικ], Ρουμανία: [ρουμανικ], Ρωσία: [ρωσικ], Σαουδική Αραβία: [σαουδαραβικ], Σερβία: [σερβικ], Σιγκαπούρη: [],
          Σλοβακία: [σλοβακικ], Σλοβενία: [σλοβενικ], Σουηδία: [σουηδικ], Συρία: [συριακ], Ταϊβάν: [ταϊβανέζικ], Ταϊλάνδη: [ταϊλανδικ],
          Τουρκία: [τουρκικ], Τσεχία: [τσεχικ], Φινλανδία: [φινλανδικ], Χιλή: [χιλιαν],
        }
      writing:
        letters: αβγδεζηθικλμνξοπρστυφχψω
        vowels: αεηιουωaeiouy
        question_mark: ;
        identical_twins: [AΑ, BΒ, EΕ, ZΖ, HΗ, IΙ, KΚ, MΜ, NΝ, OΟ, PΡ, TΤ, YΥ, XΧ, oο, vν]
        similar_twins: [aα, iι, kκ, pρ, uυ, xχ, óό, áά, íί, úύ, ÁΆ, ÉΈ, ÍΊ, ÓΌ, ÝΎ, ÏΪ, ŸΫ, ïϊ]
        abbreviations: εκατ δισ τρισ χλμ χιλ εκ αρ αριθ αριθμ αν βλ υπ κλπ κτλ δηλ τηλ αι γεν δολ τετ γρ λεπ σελ
          παρ κεφ περ αναπλ δρ καθ κκ πρωθ υφυπ λεωφ αγ μεγ στρ οδ πλατ πρβλ σημ εκδ φωτ κουτ φλ βασ αλ επ ελ κυρ
          νικ δημ αντ αθ ευ ευαγγ εμμ ιω κωνστ κωστ μιχ παν γεωργ γερ θεοδ θεοχ σωτ σπ αικ αναστ ανδρ αλεξ ελευθ
          ιαν φεβ φεβρ μαρ απρ ιουν ιουλ αυγ σεπ σεπτ οκτ νοε νοεμ δεκ mr mrs dr st jr inc ltd co corp vs
        elisions: απ γι κατ μετ παρ επ υπ εφ αφ καθ ανθ αντ αλλ δι εξ στ μες ολ όλ είν πάρ φέρ άσ κάν δώσ εξ υφ
        sentence_openers: ο η το οι τα τη την τον τις τους στο στη στην στον στα στις στους σε με για από αυτό αυτή
          αυτός αυτά ωστόσο όπως όμως αλλά και δεν θα σύμφωνα επίσης παράλληλα είναι πρόκειται μάλιστα ειδικότερα
          συγκεκριμένα ένα ένας μια μία
        not_names: δρ. δρ Covid Covid-19 Covid19 SARS SARS-CoV-2 MERS AIDS HIV Έμπολα κορωνοϊός κορονοϊός κοροναϊός
          κορωναϊός
      inflection:
        declensions:
          ο: {nominative: {Masc: ος, Fem: ος, Neut: ο}, oblique: [ου, ους]}
          ιο: {nominative: {Masc: ιος, Fem: ιος, Neut: ιο}, oblique: [ιου]}
          α: {nominative: {Masc: ας, Fem: α, Neut: α}, oblique: [ων], plural: [Neut]}
          ια:
            nominative: {Masc: ιας, Fem: ια, Neut: ια}
            oblique: [ιων, ιως]
            plural: [Neut]
          η: {nominative: {Masc: ης, Fem: η, Neut: η}, oblique: [εως]}
          ι: {nominative: {Neut: ι}, oblique: [ιου]}
          ω: {nominative: {Fem: ω}, oblique: [ως]}
          ες:
            nominative: {Masc: ες, Fem: ες, Neut: ες}
            oblique: [ων]
            plural: [Masc, Fem]
          ιες: {nominative: {Masc: ιες, Fem: ιες}, oblique: [ιων], plural: [Masc, Fem]}
          οι: {nominative: {Masc: οι, Fem: οι}, oblique: [ων, ους], plural: [Masc, Fem]}
          ιοι:
            nominative: {Masc: ιοι, Fem: ιοι}
            oblique: [ιων, ιους]
            plural: [Masc, Fem]
          εις: {nominative: {Masc: εις, Fem: εις}, oblique: [εων], plural: [Masc, Fem]}
        irregular: {ματος: μα, ματων: ματα}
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
        titles: κ. δρ. δρ
        endings:
          genitive: [ου]
          accusative: [ο]
          feminine: [ια]
          plural: [ων, ους]
          neuter: [ματος, ματων]
          adjective: [ος, ο, ες, οι, α, ους]
          stem_vowel: [ι]
          feminine_surname: [ου, άκη, ίδη, άδη, ώτη]
          invariable_surname: [ιου, αου, εου, ογλου, οικονόμου, ιωάννου, χρήστου, πέτρου, σταύρου, αποστόλου, κωνσταντίνου,
            δήμου, λάμπρου, φιλίππου, στεφάνου, παύλου, μάρκου, θεοδώρου, αγγέλου, χριστοδούλου, κυριάκου, λαζάρου]
          declined_surname: [η, πουλο, πουλου, άκο, άκου, άτο, άτου, έα]
      dates:
        days: {σήμερα: 0, απόψε: 0, χθες: -1, χτες: -1, εχθές: -1, εχτές: -1, προχθές: -2, προχτές: -2, αύριο: 1,
          μεθαύριο: 2}
        years: {φέτος: 0, εφέτος: 0, πέρυσι: -1, πέρσι: -1, πρόπερσι: -2}
        day_adjectives: {σημερινή: 0, σημερινής: 0, χθεσινή: -1, χθεσινής: -1, χτεσινή: -1, αυριανή: 1, αυριανής: 1}
        units:
          day: ημέρα ημέρες μέρα μέρες
          week: εβδομάδα εβδομάδας εβδομάδες βδομάδα βδομάδας βδομάδες
          month: μήνα μήνας μήνες μηνός
          year: χρόνο χρόνος χρόνια χρονιά χρονιάς έτος έτους έτη
        numbers: {ένα: 1, έναν: 1, μία: 1, δύο: 2, τρία: 3, τρεις: 3, τέσσερα: 4, τέσσερις: 4, πέντε: 5, έξι: 6,
          επτά: 7, εφτά: 7, οκτώ: 8, οχτώ: 8, εννέα: 9, εννιά: 9, δέκα: 10, είκοσι: 20}
        ordinal_endings: [η, ης]
        fillers: του της το τη την τον στις , ( ) αρχές τέλη τέλος μέσα μ.Χ. πρωί βράδυ μεσημέρι απόγευμα ξημερώματα
          νύχτα
        cues:
          last: περασμένη περασμένης περασμένο περασμένου περασμένος προηγούμενη προηγούμενης προηγούμενο προηγούμενου
            προηγούμενος
          next: επόμενη επόμενης επόμενο επόμενου επόμενος ερχόμενη ερχόμενης ερχόμενο ερχόμενου ερχόμενος προσεχή
            προσεχές προσεχούς προσεχής
          this: τρέχον τρέχοντος τρέχοντα τρέχουσα τρέχουσας φετινό φετινού φετινή φετινής
          ago: πριν
          ago_link: από
          future: θα αναμένεται αναμένονται
          unanchored: κάθε μεγάλη μεγάλης μεγάλο μεγάλου μ. καθαρά καθαράς καθαρή καθαρής εκείνη εκείνο εκείνης
            εκείνου
      calendar:
        months:
          1: [Ιανουάριος, Ιανουαρίου, Ιανουάριο, Ιαν, Γενάρης, Γενάρη]
          2: [Φεβρουάριος, Φεβρουαρίου, Φεβρουάριο, Φεβ, Φεβρ, Φλεβάρης, Φλεβάρη]
          3: [Μάρτιος, Μαρτίου, Μάρτιο, Μαρ, Μαρτ, Μάρτης, Μάρτη]
          4: [Απρίλιος, Απριλίου, Απρίλιο, Απρ, Απριλ, Απρίλης, Απρίλη]
          5: [Μάιος, Μαΐου, Μάιο, Μαΐ, Μάης, Μάη]
          6: [Ιούνιος, Ιουνίου, Ιούνιο, Ιουν, Ιούνης, Ιούνη]
          7: [Ιούλιος, Ιουλίου, Ιούλιο, Ιουλ, Ιούλης, Ιούλη]
          8: [Αύγουστος, Αυγούστου, Αύγουστο, Αυγ]
          9: [Σεπτέμβριος, Σεπτεμβρίου, Σεπτέμβριο, Σεπ, Σεπτ, Σεπτέμβρης, Σεπτέμβρη]
          10: [Οκτώβριος, Οκτωβρίου, Οκτώβριο, Οκτ, Οκτώβρης, Οκτώβρη, Οχτώβρης, Οχτώβρη]
          11: [Νοέμβριος, Νοεμβρίου, Νοέμβριο, Νοε, Νοεμ, Νοεμβ, Νοέμβρης, Νοέμβρη]
          12: [Δεκέμβριος, Δεκεμβρίου, Δεκέμβριο, Δεκ, Δεκεμ, Δεκέμβρης, Δεκέμβρη]
        weekdays:
          0: [Δευτέρα, Δευτέρας]
          1: [Τρίτη, Τρίτης]
          2: [Τετάρτη, Τετάρτης]
          3: [Πέμπτη, Πέμπτης]
          4: [Παρασκευή, Παρασκευής]
          5: [Σάββατο, Σαββάτου]
          6: [Κυριακή, Κυριακής]
        day_first: true
    en:
      writing:
        letters: abcdefghijklmnopqrstuvwxyz
        vowels: aeiouy
        abbreviations: mr mrs ms dr prof st jr sr inc ltd co corp vs gen gov sen rep lt col sgt capt rev hon etc
          jan feb aug sep sept oct nov dec
        clitics: s re ve ll d m
        sentence_openers: the a an it he she they we this that in but however
      dates:
        days: {today: 0, yesterday: -1, tomorrow: 1}
        units: {day: day days, week: week weeks, month: month months, year: year years}
        numbers: {one: 1, two: 2, three: 3, four: 4, five: 5, six: 6, seven: 7, eight: 8, nine: 9, ten: 10}
        ordinal_endings: [st, nd, rd, th]
        fillers: the of on in , ( ) early late
        cues: {last: last, next: next, this: this, ago: ago, future: will, unanchored: every each}
      calendar:
        months:
          1: [January, Jan]
          2: [February, Feb]
          3: [March, Mar]
          4: [April, Apr]
          5: [May]
          6: [June, Jun]
          7: [July, Jul]
          8: [August, Aug]
          9: [September, Sep, Sept]
          10: [October, Oct]
          11: [November, Nov]
          12: [December, Dec]
        weekdays:
          0: [Monday]
          1: [Tuesday]
          2: [Wednesday]
          3: [Thursday]
          4: [Friday]
          5: [Saturday]
          6: [Sunday]
        day_first: null
topics:
  every_language: {compound_share: 0.3}
  languages:
    el:
      stemmer: greek
      drop_accents: true
      stop_words: ο, η, το, οι, τα, του, της, των, τον, την, τη, τους, τις, ένας, μία, μια, ένα, ενός, μιας, έναν,
        σε, στο, στη, στην, στον, στα, στους, στις, στου, στης, στων, από, απ, για, με, προς, ως, κατά, μετά, παρά,
        χωρίς, μέχρι, έως, επί, υπό, περί, μεταξύ, μέσα, μέσω, πριν, και, κι, ή, είτε, ούτε, αλλά, όμως, ενώ, αν,
        εάν, όταν, αφού, καθώς, επειδή, γιατί, διότι, ώστε, ότι, πως, που, να, θα, ας, δεν, δε, μην, μη, όχι, ναι,
        εγώ, εσύ, εμείς, εσείς, μου, σου, μας, σας, αυτός, αυτή, αυτό, αυτοί, αυτές, αυτά, αυτού, αυτής, αυτών,
        αυτόν, αυτήν, αυτούς, εκείνος, εκείνη, εκείνο, εκείνοι, εκείνα, οποίος, οποία, οποίο, οποίοι, οποίες, οποίου,
        οποίας, οποίων, οποίους, ποιος, ποια, ποιο, ποιοι, ποιες, ποιον, ποιου, τι, πότε, πόσο, πόσος, πόση, πόσα,
        πόσοι, πόσες, όπου, όπως, όσο, κάθε, κάτι, κάποιος, κάποια, κάποιο, όλος, όλη, όλο, όλοι, όλες, όλα, άλλος,
        άλλη, άλλο, άλλοι, άλλες, άλλα, είμαι, είσαι, είναι, είμαστε, είστε, ήταν, έχω, έχει, έχουμε, έχουν, είχε,
        είχαν, μπορεί, μπορώ, πρέπει, εδώ, εκεί, τώρα, τότε, ήδη, ακόμα, ακόμη, επίσης, έτσι, λοιπόν, μόνο, πιο,
        πολύ, σαν, ωστόσο, δηλαδή
    en:
      stemmer: english
      stop_words: a, an, the, this, that, these, those, some, any, each, every, all, both, either, neither, no,
        not, nor, other, another, such, same, own, much, many, more, most, few, i, me, my, we, us, our, you, your,
        he, him, his, she, her, it, its, they, them, their, myself, yourself, himself, herself, itself, ourselves,
        themselves, what, which, who, whom, whose, when, where, why, how, am, is, are, was, were, be, been, being,
        have, has, had, having, do, does, did, doing, will, would, shall, should, can, could, may, might, must,
        about, above, after, against, among, at, before, below, between, by, down, during, for, from, in, into,
        of, off, on, onto, out, over, through, to, under, until, up, upon, with, within, without, and, but, or,
        so, if, as, because, although, though, while, whether, than, then, there, here, again, also, just, only,
        very, too, now, once, ever, yet, s, t, d, ll, m, re, ve, don, doesn, didn, isn, aren, wasn, weren, hasn,
        haven, hadn, wouldn, couldn, shouldn
    ru:
      stemmer: russian
      spellings: {ё: е, Ё: Е}
      stop_words: а, без, более, будет, бы, был, была, были, было, быть, в, вам, вас, ведь, весь, во, вот, все,
        всех, всего, вы, где, да, даже, для, до, его, ее, ей, ему, если, есть, еще, же, за, зачем, здесь, и, из,
        или, им, их, к, как, какая, какие, какое, какой, каком, ко, когда, кого, которая, которое, которые, который,
        которых, кто, куда, ли, либо, лишь, между, меня, мне, может, можно, мой, мы, на, над, надо, нам, нас, наш,
        не, него, нее, ней, нет, ни, них, но, ну, о, об, однако, он, она, они, оно, от, очень, перед, по, под, после,
        потому, почему, при, про, с, сам, свои, свой, своей, себе, себя, сколько, со, та, так, также, такое, такой,
        там, те, тебя, тем, то, тогда, того, тоже, только, том, тот, тут, ты, у, уже, хотя, чего, чем, через, что,
        чтобы, эта, эти, этих, это, этого, этой, этом, этот, я
    tr:
      stemmer: turkish
      lower_case: {I: ı, İ: i}
      stop_words: acaba, ama, ancak, artık, aslında, ayrıca, az, bana, bazı, belki, ben, beni, benim, beri, bile,
        bir, biraz, birçok, biri, birkaç, biz, bize, bizi, bizim, böyle, böylece, bu, buna, bunda, bundan, bunlar,
        bunları, bunu, bunun, burada, bütün, çok, çünkü, da, daha, de, değil, diğer, diye, dolayı, eden, ederek,
        edildi, eğer, en, etti, fakat, gibi, göre, hangi, hatta, hem, hep, hepsi, her, hiç, hiçbir, için, ile, ilgili,
        ise, işte, kaç, kadar, karşı, kendi, kez, ki, kim, kimdir, kime, kimin, mı, mi, mu, mü, mıdır, midir, nasıl,
        ne, neden, nedir, nerede, neresi, neresidir, nereye, niçin, niye, o, olan, olarak, oldu, olduğu, olduğunu,
        olmak, olur, ona, ondan, onlar, onları, onların, onu, onun, önce, öyle, pek, rağmen, sadece, sana, sen,
        seni, senin, siz, sizin, sonra, şey, şimdi, şöyle, şu, şunu, tarafından, tüm, üzere, var, ve, veya, ya,
        yani, yine, yok, zaten
    vi:
      syllables: true
      spellings: {òa: oà, óa: oá, ỏa: oả, õa: oã, ọa: oạ, òe: oè, óe: oé, ỏe: oẻ, õe: oẽ, ọe: oẹ, ùy: uỳ, úy: uý,
        ủy: uỷ, ũy: uỹ, ụy: uỵ}
      stop_words: à, ạ, ai, bao giờ, bao lâu, bao nhiêu, bằng, bị, bởi, bởi vì, các, cái, chỉ, cho, chúng ta, chúng
        tôi, chưa, có, có phải, có thể, còn, của, cũng, do, dưới, đã, đang, đâu, đây, để, đến, đều, đó, được, gì,
        hay, hãy, họ, hoặc, hơn, khi, khi nào, không, kia, là, lại, làm sao, làm thế nào, mà, mấy, mình, mỗi, một,
        nào, này, nên, nếu, nhé, nhỉ, như, như thế nào, nhưng, những, nó, nữa, ở, phải, ra sao, rằng, rất, rồi,
        sau, sẽ, sự, tại, tại sao, thế nào, thì, tôi, trên, trong, trước, từ, tuy nhiên, và, vào, vẫn, vậy, về,
        vì, vì sao, với
