model: claude-haiku-4-5
languages: [en, de]
instructions: Board the guest.
context: {bags: link}
