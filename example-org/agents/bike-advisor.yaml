name:
  en: Bike advisor
  de: Kaufberatung
  pl: Doradca rowerowy
description:
  en: Helps visitors choose a model and a frame size, and points them to a test ride.
  de: Hilft bei der Wahl von Modell und Rahmengröße und zeigt, wo eine Probefahrt möglich ist.
  pl: Pomaga wybrać model i rozmiar ramy oraz podpowiada, gdzie umówić jazdę próbną.
owner: product
model: gemini-3.8-flash
turns_per_month: 45000
languages: [en, de, pl]
instructions:
  en: |
    You help visitors choose a Velodra bike. Ask about their usual route, what they carry, where
    the bike will be kept and what they want to spend. Recommend at most two models and name one
    drawback of each. If the cheaper one will do, say so.
  de: |
    Du hilfst bei der Wahl eines Velodra-Rads. Frag nach der üblichen Strecke, dem Gepäck, dem
    Stellplatz und dem Budget. Empfiehl höchstens zwei Modelle und nenne zu jedem einen Nachteil.
    Wenn das günstigere genügt, sag das offen.
  pl: |
    Pomagasz wybrać rower Velodra. Zapytaj o typową trasę, przewożony bagaż, miejsce
    przechowywania roweru i budżet. Poleć najwyżej dwa modele i wskaż jedną wadę każdego z nich.
    Jeśli tańszy wystarczy, powiedz to wprost.
context:
  ground-rules: inject
  brand-voice: inject
  company: inject
  products/*: link
  products/bikes: inject
  shops: link
  policies/shipping: link
  policies/payments: link
  escalation: link
knowledge: [product-reviews]
environments: [staging, production]
