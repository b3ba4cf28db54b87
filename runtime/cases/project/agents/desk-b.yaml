extends: desk
variant: b
model: gpt-5.6-terra
instructions: "Ż.\nJesteś {{who}}."
parameters: {reasoning_effort: none}
