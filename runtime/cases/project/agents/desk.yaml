model: claude-sonnet-5
languages: [en, pl]
instructions: "Pomóż 🚲. Pisz \\{{tak}}."
suffix: "Dziś {{ dzień }}, ż {{who}}{{dzień}}."
messages:
  - {role: user, text: "Czy 😀 {{who}}?"}
  - {role: assistant, text: Tak.}
variables:
  dzień:
  who: {default: gość}
context:
  tone: inject
  python: {paths: ["**/*.py"]}
  "**": link
skills: [refund, plain]
handoffs: [gate]
