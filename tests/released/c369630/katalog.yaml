languages: [en, de]
formats: [anthropic, openai]
environments:
  production: {releases: true}
