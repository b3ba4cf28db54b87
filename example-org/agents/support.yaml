name:
  en: Customer support
  de: Kundenservice
  pl: Obsługa klienta
description:
  en: Answers questions about orders, delivery, returns and claims in the online shop's chat.
  de: Beantwortet im Chat des Onlineshops Fragen zu Bestellung, Lieferung, Rückgabe und Reklamation.
  pl: Odpowiada na czacie sklepu na pytania o zamówienia, dostawy, zwroty i reklamacje.
owner: support
model: gpt-5.4
turns_per_month: { en: 30000, de: 80000, pl: 40000 }
languages: [en, de, pl]
instructions: [personas/shop-chat, prompts/support]
suffix:
  en: Today is {{today}}. The customer is in the shop for {{market}}.
  de: Heute ist der {{today}}. Die Anfrage kommt aus dem Shop für {{market}}.
  pl: Dzisiaj jest {{today}}. Klient korzysta ze sklepu na rynek {{market}}.
variables:
  today: { description: The day of the conversation, example: "2027-01-04" }
  market: { description: The country of the shop, default: DE }
tools: [tools/orders.json]
handoffs: [bike-advisor]
parameters: { max_tokens: 1024, reasoning_effort: low }
compact: 60000
metadata: { cost_centre: 4711 }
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
environments:
  staging: { model: gpt-5.4-mini, turns_per_month: 3000 }
  production: {}
evals:
  - name: returns-deadline
    run: sh evals/returns-deadline.sh
    when: change
  - name: helmet-return
    ask:
      en: Can I send back a helmet that I got two weeks ago?
      de: Kann ich einen Helm zurückschicken, den ich vor zwei Wochen bekommen habe?
      pl: Czy mogę odesłać kask, który mam od dwóch tygodni?
    expect: { contains: ["30"], reads: [policies/returns], calls: [], hands_off: null }
  - name: order-status
    ask: { en: "Where is order V-1001? My postcode is 10115." }
    tools: { look_up_order: { status: shipped, arrives: "2027-01-06" } }
    expect: { calls: [look_up_order] }
source_sha:
  de: "b603ccd7174b"
  pl: "b603ccd7174b"
