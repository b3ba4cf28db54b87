closed: An Sonntagen und örtlichen Feiertagen
booking: Termine für Probefahrten und die Werkstatt gibt es unter https://shop.example.org/appointments
shops:
  - city: Berlin
    email: berlin@example.org
    hours: Mo–Fr 10:00–19:00, Sa 10:00–18:00
    languages: [Deutsch, Englisch, Polnisch]
    workshop: Alle Reparaturen, auch Diagnose von Motor und Akku
    test_rides: Alle Modelle, auch das Lastenrad
  - city: Leipzig
    email: leipzig@example.org
    hours: Di–Fr 10:00–18:00, Sa 10:00–16:00
    languages: [Deutsch, Englisch]
    workshop: Nur Mechanik; elektrische Defekte übernimmt Berlin, das dauert drei Arbeitstage länger
    test_rides: Alle Modelle außer dem Lastenrad
  - city: Posen (Poznań)
    email: poznan@example.org
    hours: Mo–Fr 10:00–19:00, Sa 10:00–15:00
    languages: [Polnisch, Englisch, Deutsch]
    workshop: Alle Reparaturen, auch Diagnose von Motor und Akku
    test_rides: Alle Modelle, auch das Lastenrad
  - city: Breslau (Wrocław)
    email: wroclaw@example.org
    hours: Di–Fr 11:00–19:00, Sa 10:00–15:00
    languages: [Polnisch, Englisch]
    workshop: Nur Mechanik; elektrische Defekte übernimmt Posen, das dauert drei Arbeitstage länger
    test_rides: Alle Modelle außer dem Lastenrad
