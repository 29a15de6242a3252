# What Latin letters that are typed into `find` may stand for, beside their sounds in linking.yaml.
# Each is a regular expression and a spelling, in Latin letters, of the other sound.
readings:
  # Greek names
  - ['(?<=[ae])[fu]', v]  # Lefkada, Nauplio
  - ['y(?=[aeiou])', gi]  # Yannis, Bayern
  - ['b', v]  # Bolos
  - ['gh', g]
  - ['(?<=..[io])n$', '']  # Heraklion
  - ['(?<=...)[eu]s$', os]  # Rhodes, Epirus
  - ['aeus$', eas]  # Piraeus
  # Greeklish
  - ['x', ch]  # Xania
  - ['(?<![ctp])h', i]  # Mhtsotakhs
  - ['w', o]
  - ['(?<!o)u', i]  # Suriza
  - ['8', th]
  - ['3', x]
  # Foreign names
  - ['(?<![cp])h', '']  # Johnson, Bush, Thunberg
  - ['c(?=[ei])|t?ch|cz|zz', ts]  # Barcelona, Manchester
  - ['c(?=[eiy])|sch|ch', s]  # Cisse, Schulz, Michel
  - ['j', gi]  # Juventus
  - ['j|(?<=[aeiou])s(?=[aeiou])', z]  # Jean, Theresa
  - ['g(?=[ei])', j]  # George
  - ['w', v]  # Wagner
  - ['es$', s]  # Gates
  - ['^von$', fon]
  - ['^u', giu]  # United
  - ['(?<=[ae])y', i]  # Leyen, May
  - ['z', ts]  # Scholz
  - ['qu?', k]  # Iraq
