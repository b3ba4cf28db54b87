languages: [en, pl]
formats: [anthropic, openai, openai-chat, gemini]
