owner: desk
model: gpt-5.5
languages: [en, de]
instructions: {en: Help the guest., de: Hilf dem Gast.}
suffix: Today is {{today}}.
variables: {today: {example: Monday}}
context: {bags: inject, goodwill: inject}
tools: [tools/bookings.yaml]
skills: [refund]
handoffs: [gate]
