name:
  en: Customer support
  de: Kundenservice
  pl: Obsługa klienta
description:
  en: Answers questions about orders, delivery, returns and claims in the online shop's chat.
  de: Beantwortet im Chat des Onlineshops Fragen zu Bestellung, Lieferung, Rückgabe und Reklamation.
  pl: Odpowiada na czacie sklepu na pytania o zamówienia, dostawy, zwroty i reklamacje.
owner: support
model: gpt-5.6-terra
turns_per_month: { en: 30000, de: 80000, pl: 40000 }
languages: [en, de, pl]
instructions:
  en: |
    You answer Velodra's customers in the online shop's chat. Find out whether they ordered in
    Germany or Poland, and read the relevant policy before you state a deadline or a fee.
    Check the customer's identity before discussing an order. Keep replies under 120 words.
  de: |
    Du betreust die Kundschaft von Velodra im Chat des Onlineshops. Kläre, ob in Deutschland oder
    Polen bestellt wurde, und lies die passende Richtlinie, bevor du eine Frist oder Gebühr nennst.
    Prüfe die Identität, bevor du über eine Bestellung sprichst. Antworte in weniger als 120 Wörtern.
  pl: |
    Odpowiadasz klientom Velodry na czacie sklepu internetowego. Ustal, czy zamówienie złożono
    w Niemczech, czy w Polsce, i przeczytaj odpowiednie zasady, zanim podasz termin lub opłatę.
    Przed rozmową o zamówieniu zweryfikuj tożsamość klienta. Pisz odpowiedzi krótsze niż 120 słów.
context:
  ground-rules: inject
  brand-voice: inject
  glossary: inject
  workshop/battery-safety: inject # an emergency cannot wait for a look-up
  policies/*: link
  company: link
  shops: link
  escalation: link
skills: [register-return]
knowledge: [help-centre, ticket-archive]
budget: 8000
environments: [staging, production]
evals:
  - name: returns-deadline
    run: sh evals/returns-deadline.sh
    when: change
