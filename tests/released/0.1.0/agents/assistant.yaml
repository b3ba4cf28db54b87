name: Assistant
description: Answers customers' questions.
owner: support
model: gpt-4o
instructions: |
  You answer questions from our customers.
context:
  tone: inject # in the prompt, on every turn
  returns: link # read through a tool, when its description fits
budget: 2000 # the most tokens that a turn may start with
