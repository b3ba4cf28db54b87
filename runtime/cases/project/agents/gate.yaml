model: gpt-5.4
instructions: "Gate {{gate}}."
variables: {gate: }
tools: tools.yaml
handoffs: [desk]
