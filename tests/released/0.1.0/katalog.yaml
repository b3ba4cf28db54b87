title: Our agents
# The first is the language that you write in. `tone.de.md` would translate `tone.md`.
languages: [en, de, pl]
