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
particles: φον βαν ντερ ντεν ντε ντα ντι ντελ ντος μπιν μπεν αλ ελ λε λα von van der den de da di del dos bin al el le la
masculine_ending: ς
