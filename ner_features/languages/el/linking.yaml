# How the keys of different articles are found to be one entity. Keys are in small letters, without accents.
letters: {α: a, β: v, γ: g, δ: d, ε: e, ζ: z, η: η, θ: θ, ι: i, κ: k, λ: l, μ: m, ν: n, ξ: x, ο: o, π: p, ρ: r, σ: s, ς: s,
          τ: t, υ: y, φ: f, χ: χ, ψ: ps, ω: ω}
# After that, in words of five letters or more, in this order. Shorter words may be acronyms: ΔΕΗ is not ΔΕΙ.
sounds: [[η, i], [ω, o], [th, θ], [ph, f], [ch, χ], [kh, χ], [h, χ], [c, k], [ks, x], [oy, u], [ou, u], [w, u], [ay, av], [ey, ev],
         [y, i], [ai, e], [ei, i], [oi, i], [mp, b], [mb, b], [nt, d], [nd, d], [ngk, g], [gk, g], [ng, g], [tz, j], [" gu", " u"],
         ["ov ", "of "], ["ev ", "ef "]]
# A key has lost the final ς that a name in Latin letters keeps: μητσοτακη, Mitsotakis.
latin_endings: [as, is, os]
# These belong to the surname after them.
particles: φον βαν ντερ ντεν ντε ντα ντελ ντος μπιν μπεν αλ ελ λε λα von van der den de da del dos bin al el le la
masculine_ending: ς
# A first name as papers have it, and as it is spoken. `formal_names` are those by which the press tells a forebear from an heir.
everyday_names: {γεωργιο: γιωργο, ιωαννη: γιαννη, κωνσταντινο: κωστα, νικολαο: νικο, δημητριο: δημητρη, βασιλειο: βασιλη,
                 αθανασιο: θαναση, ευαγγελο: βαγγελη, αντωνιο: αντωνη, ελευθεριο: λευτερη, εμμανουηλ: μανωλη, σωτηριο: σωτηρη,
                 σπυριδων: σπυρο, αναστασιο: τασο, θεοδωρο: θοδωρη, γρηγοριο: γρηγορη, στυλιανο: στελιο, αικατερινη: κατερινα,
                 φωτιο: φωτη, ευσταθιο: σταθη, διονυσιο: διονυση}
formal_names: [γεωργιο παπανδρεου, κωνσταντινο καραμανλη, γεωργιο παπαδοπουλο, κωνσταντινο μητσοτακη]
# Beside a club's or a firm's name, these make no other entity: ΠΑΕ ΠΑΟΚ, Παναθηναϊκός ΟΠΑΠ.
legal_forms: [ΠΑΕ, ΚΑΕ, ΑΟ, ΓΑΣ, ΣΦΠ, ΑΕ, Α.Ε., FC, BC]
sponsors: [ΟΠΑΠ, AKTOR, Betsson]
# A key, and the others that plainly mean the same. Another country's institution has its country in its key.
other_keys:
  ελληνικ αστυνομ: [αστυνομια]
  πυροσβεστικη: [πυροσβεστικ σωμ, πυροσβεστικ υπηρεσ]
  βουλη: [κοινοβουλιο]
  υπουργε πολιτισμ: [υππο, υπποα, υπουργε πολιτισμ κα αθλητισμ]
  υπουργε παιδε: [υπουργε παιδε κα θρησκευματ]
  υπουργε περιβαλλοντ: [υπουργε περιβαλλοντ κα ενεργε, υπεν]
  υπουργε εργασ: [υπουργε εργασ κα κοινωνικ υποθεσ]
  συμβουλ τησ εε: [συμβουλ τησ ευρωπαικ ενωσ]
  ταμε ανακαμψ: [ταμε ανακαμψ κα ανθεκτικοτητ]
  χρηματιστηρ αθην: [χρηματιστηριο, euronext athens]
  ευρωπαικ εισαγγελ: [ερρο]
  ισραηλιν αμυντικ δυναμ: [idf]
  cnn: [cnni]
  καθημερινη: [κ]
  τα νε: [νεα]
  associated press: [τηε associated press]
  aegean airlines: [aegean]
  ευρωλιγκα: [euroleague]
  τσσκα μοσχ: [τσσκα]
  μπουλσ: [σικαγ μπουλσ]
  λεικερσ: [λοσ αντζελ λεικερσ]
  κλιπερσ: [λοσ αντζελ κλιπερσ]
  μπακσ: [μιλγουοκ μπακσ]
  σελτικσ: [μποστον σελτικσ]
  γουοριορσ: [γκολντεν στειτ γουοριορσ]
  σπερσ: [σαν αντον σπερσ]
  ροκετσ: [χιουστον ροκετσ]
  μαβερικσ: [νταλ μαβερικσ]
  ραπτορσ: [τοροντ ραπτορσ]
  ναγκετσ: [ντενβερ ναγκετσ]
  πιστονσ: [ντιτροιτ πιστονσ]
  καβαλιερσ: [κλιβελαντ καβαλιερσ]
  ιησουσ: [ιησο, χριστο, ιησουσ χριστο, ιησο χριστο]
  λεων: [λεοντα]
  γιαννη αντετοκουνμπο: [greek freak, giannis]
  κομπι μπραιαντ: [black μαμβα]
  τεμπη: [τεμπων]
  guardian: [γκαρντιαν]
  wall street journal: [wsj]
  εφημεριδ των συντακτ: [εφ. συν., εφσυν]
  παναθηναικο: [τριφυλλι]
  παοκ: [δικεφαλ του βορρ]
  ηπα: [us, united states]
  ευρωπη: [γηρα ηπειρ]
  γαλλια: [γαλλικ δημοκρατ]
  ηνωμεν αραβικ εμιρατ: [εμιρατα]
  μεσ ανατολ: [μ. ανατολ]
  στεν του ορμουζ: [ορμουζ]
  ειρηνικ ωκεαν: [ειρηνικο]
  ατλαντικ ωκεαν: [ατλαντικο]
  μαυρ θαλασσ: [ευξειν ποντ]
