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
instructions: [personas/shop-chat, prompts/bike-advisor]
handoffs: [support]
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
