# Phrases that begin text of the page, not of the article. They need a capital; other capitals and accents do not matter.
teasers: [Διαβάστε επίσης, Διαβάστε ακόμα, Διαβάστε ακόμη, Διαβάστε σχετικά, Δείτε επίσης, Δείτε ακόμα, Δείτε ακόμη, Σχετικά άρθρα,
          "Σχετικές ειδήσεις:", "Σχετικά θέματα:", "Ειδήσεις σήμερα:", "Περισσότερες ειδήσεις:", "Διαβάστε περισσότερα:", "Διαβάστε:",
          Μπορεί να σας ενδιαφέρει, Ίσως σας ενδιαφέρει]
# One with no colon counts only if nothing but names follows it on its line.
credits: ["Πηγή:", "Πηγές:", "Πηγή φωτογραφίας:", "Φωτογραφία:", "Φωτογραφίες:", "Φωτογραφία αρχείου:", "Φωτό:", "Φωτ.:", "Photo:",
          "Photo credit:", "Photo credits:", "Επιμέλεια:", "Με πληροφορίες από:", Με πληροφορίες από]
# Small words that may stand among a credit's names.
credit_words: και το τη την τον τα του της με πληροφορίες από
